# The closed word classes that the local scorer and the reading of answers rely on.
version: 1
determiners: [the, a, an, this, that, these, those, my, your, our, his, her, their, some, any, another, either]
pronouns: [it, them, one, ones, thing, things, object, objects, item, items, stuff, something, anything, whatever, whichever, what,
  anywhere, somewhere]
links: [that, that's, thats, which, with, containing, filled, made, for, from, "on", in, at]
fillers: [other, else, different, is, are, was, it's, its, looks, has, have, and, of, to, by, me, i, you, us, need, just, there, here,
  very, too, so, really, quite, bit, kind, sort, source, type, piece, pair, roll, please, coloured, colored, colour, color, shaped, flavored,
  flavoured, flavor, flavour, scented, nice, good, quick, lovely, suitable, option, choice, side, hand, most, robot, robot's, arm, away,
  sits, sitting, lying, standing, located, number, way, be, all, more, also, up, bright]
regions: [surface, top, inside, interior, chamber, cavity]
negators: [not, never, don't, dont, mustn't, shouldn't, cannot, nobody, stop, avoid]
conditionals: [if, unless, until, when, whenever, after, before, once, provided]
courtesies: [don't forget, dont forget, not forget, why don't, why not, you don't mind, you dont mind, if you can, if you could, if you would, if you'd,
  if you don't, if you dont, if you please, if you have, if possible, if it's not, if it's no, if that's ok, when you can, when you get,
  when you have, when you're ready, whenever you can, whenever you're ready, at once, like before, it if, great if, nice if, helpful if,
  grateful if, mind if, ok if, i'm after, if there is one, good if, handy if, help if, glad if, happy if, until it]
shades: [light, dark, pale, deep]
choosing: [one, any, either, a, an, some, whichever]
indefinite: [a, an, some, any, another, either, one, something, anything, whatever, whichever]
alternatives: [or, nor]
positions:
  left: [left, leftmost, lefthand]
  right: [right, rightmost, righthand]
  middle: [middle, centre, center, central]
  near: [near, nearer, nearest, close, closer, closest, next, beside, nearby, adjacent, alongside]
  far: [far, farther, farthest, further, furthest, distant]
  front: [front, frontmost]
  back: [back, rear, behind, backmost]
  big: [big, bigger, biggest, large, larger, largest, huge]
  small: [small, smaller, smallest, little, tiny, mini]
  tall: [tall, taller, tallest]
  short: [short, shorter, shortest]
ordinals: [first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth]
cardinals: [one, two, three, four, five, six, seven, eight, nine, ten]
numbering: [the, option, number, choice, please, take, pick, choose, use, do, go, with, i, want, mean, thanks]
agreeing: ["yes", "y", yeah, yep, yup, ok, okay, sure, correct, confirm, confirmed, go ahead, do it, that one, that's right, exactly, proceed,
  affirmative, of course, absolutely, go on, go for it, that's it, fine, sounds good]
indifferent: [any, any one, any of them, either, either one, either is fine, any will do, whichever, you choose, you pick, you decide,
  doesn't matter, it doesn't matter, i don't care, i don't mind, up to you]
declining: ["no", "n", nope, cancel, abort, stop, none, neither, none of these, none of them, none of the above, never mind]
paraphrases:
  try again: [retry, redo, repeat, redo it, once more, one more time, do it again, try once more, try it once more, have another go]
  skip: [leave it, leave it out, move on, skip this step, skip that step, skip the step, next step, ignore it]
  go on: [continue, carry on, keep going, proceed]
  resume: [continue, carry on, keep going]
