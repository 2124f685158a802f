# The worked cases of the methods that use fixed examples, and of the prompts that build a knowledge base.
version: 1
cases:
  - instruction: Pass me something to write with.
    objects: [pencil, stapler, marker]
    places: [desk tray]
    options: [[bring, stapler, user], [bring, pencil, user], [put_in, marker, desk tray], [bring, marker, user]]
    reasoning: The pencil and the marker both write, and nothing says which is wanted. A stapler does not write, and the tray was not asked for.
    valid: [B, D]
  - instruction: Warm the mug in the microwave.
    objects: [china mug, steel mug, spoon]
    places: [microwave]
    options: [[put_in, china mug, microwave], [put_in, steel mug, microwave], [put_in, spoon, microwave], [bring, china mug, user]]
    reasoning: There are two mugs, but steel sparks in a microwave. That leaves the china mug.
    valid: [A]
  - instruction: Set the wrench beside the toolbox.
    objects: [pliers, toolbox, tape]
    options: [[put_beside, pliers, toolbox], [put_beside, tape, toolbox], [put_in, pliers, toolbox], [bring, toolbox, user]]
    reasoning: No wrench is in view, and pliers are not a wrench. No step does what was asked.
    valid: [E]
