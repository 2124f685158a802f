// The instruction box, and the plan with each step's state.

import { call, client, state, update, watch } from "./api.js";
import { $, element, pill, toneOf } from "./dom.js";

const DOING = { start: "Looking at the table.", ask: "Waiting for your answer.", ground: "Planning the motions." };

function progress({ stage, detail }) {
  return stage === "move" ? `Moving: ${detail.replace("_", " ")}.` : (DOING[stage] ?? (stage === "decide" ? "Deciding." : detail));
}

const paused = () => state.task.log.findLast(({ stage }) => stage === "paused" || stage === "resumed")?.stage === "paused";

function show() {
  const { task, teleop } = state;
  const running = Boolean(task && !task.outcome);
  $("do").disabled = $("dry-run").disabled = running;
  $("task").hidden = !task;
  if (!task) return;
  $("task-instruction").textContent = task.instruction;
  const now = teleop?.taken_over ? "taken over" : paused() ? "paused" : state.requests.length ? "asking" : "running";
  pill($("outcome"), task.outcome || now, task.outcome || now !== "running" ? toneOf(task.outcome) : "");
  $("steps").replaceChildren(...task.steps.map((step) => element("li", { className: step.state, title: step.state }, step.description)));
  $("steps").hidden = !task.steps.length;
  $("task-message").textContent = running ? progress(task.log.at(-1)) : task.message;
  $("task-buttons").hidden = !running;
  $("pause").textContent = paused() ? "Resume" : "Pause";
  $("take-over").textContent = teleop?.taken_over ? "Hand back" : "Take over";
  $("take-over").disabled = !teleop?.taken_over && task.steps.every((step) => step.state === "waiting");
  $("log").replaceChildren(...task.log.flatMap(({ stage, detail }) => [element("dt", {}, stage), element("dd", {}, detail)]));
}

export function startTask() {
  $("order").onsubmit = async (event) => {
    event.preventDefault();
    await call("POST", "task", { instruction: $("instruction").value, dry_run: event.submitter === $("dry-run") });
    if (event.submitter !== $("dry-run")) $("instruction").value = "";
    document.activeElement.blur(); // So that a number answers the question, and the keyboard folds away.
  };
  $("pause").onclick = () => call("PUT", "paused", { on: !paused() });
  $("cancel").onclick = () => call("DELETE", "task");
  $("take-over").onclick = async () => {
    const on = !state.teleop?.taken_over;
    // First, so that the keys already work when the takeover shows.
    if (on) update("tab", "teleop");
    await call("PUT", "taken-over", { client, on });
  };
  watch(["task", "teleop", "requests"], show);
}
