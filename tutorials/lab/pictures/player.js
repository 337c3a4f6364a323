// Shows steps that the C++ program recorded. It knows nothing of how a pool works.
// Text from the data goes into the page only through textContent, so it can never be markup.
"use strict";

const LINES_AROUND = 7;
const STEPS_IN_LOG = 6;
const MOST_TASKS_SHOWN = 40;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

let panel;
let steps;
let position;

function element(tag, text, className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  made.className = className;
  return made;
}

// A recorded step holds only the watched values that changed. Give each step all of them.
function unpack(recorded) {
  let values = {};
  return recorded.steps.map(([thread, what, reason, inside, file, line, changed]) => {
    const step = {
      thread: recorded.threads[thread],
      what: data.phrases[what],
      reason: data.phrases[reason],
      inside: data.phrases[inside],
      file: data.phrases[file],
      line,
    };
    step.isNote = step.file === "";
    values = changed ? { ...values, ...changed } : values;
    return { ...step, values, moment: Number(values.moment ?? 0) };
  });
}

// Each thread that is alive, with the last step that it took, if it has taken one.
function liveThreads(step) {
  const isLast = steps[position + 1]?.moment !== step.moment;
  const settled = panel.moments[isLast ? step.moment : step.moment - 1];
  const names = settled ? ["main", ...JSON.parse(data.phrases[settled.threads])] : [];
  const threads = new Map(names.map((name) => [name, null]));
  if (settled && isLast) return threads;
  let first = position;
  while (first > 0 && steps[first - 1].moment === step.moment) first--;
  for (const each of steps.slice(first, position + 1)) threads.set(each.thread, each);
  return threads;
}

function showThreads(step) {
  const running = new Map(JSON.parse(step.values.running ?? "[]"));
  const threads = liveThreads(step);
  const others = [...running.keys()].filter((name) => !threads.has(name));
  const rows = [...others, ...threads.keys()].map((name) => {
    const last = threads.get(name);
    const row = element("li", "", name === step.thread ? "current" : "");
    row.append(element("span", name));
    if (running.has(name)) row.append(element("span", `task ${running.get(name)}`, "task"));
    if (last) row.append(element("span", last.what, "faint"));
    const isIdle = !last && !running.has(name) && name !== step.thread;
    if (isIdle) row.append(element("span", "waiting for a task", "faint"));
    return row;
  });
  const list = byId("threads");
  list.replaceChildren(...rows);
  list.scrollTop = list.querySelector(".current").offsetTop - list.offsetTop - 60;
}

function showQueue({ queue }) {
  byId("queue-part").hidden = queue === undefined;
  const tasks = queue ? queue.split(" ") : [];
  const shown = tasks.slice(0, MOST_TASKS_SHOWN).map((task) => element("span", task, "task"));
  const rest = tasks.length - shown.length;
  const words = rest > 0 ? `and ${rest} more` : tasks.length === 0 ? "empty" : "";
  byId("queue").replaceChildren(...shown, element("span", words, "faint"));
}

// The value is the 32 bits, a space, and what they mean.
function showCtl({ ctl = "" }) {
  byId("ctl-part").hidden = ctl === "";
  byId("ctl").textContent = ctl.slice(33);
  const bits = [...ctl.slice(0, 32)].map((bit) => element("span", bit, bit === "1" ? "set" : ""));
  byId("bits").replaceChildren(...bits);
}

// A note has no line of its own, so it shows the line that comes next.
function showSource() {
  const step = steps.slice(position).find((each) => !each.isNote) ?? steps[position];
  const place = `${step.inside} in ${step.file.replace("reference/poolbook/", "")}:${step.line}`;
  const heading = step === steps[position] ? place : `Next: ${place}`;
  byId("place").textContent = step.isNote ? "The end of the run" : heading;
  const first = Math.max(0, step.line - 1 - LINES_AROUND);
  const lines = (data.sources[step.file]?.split("\n") ?? [])
    .slice(first, first + 2 * LINES_AROUND + 1)
    .map((text, index) => {
      const number = first + index + 1;
      const style = number === step.line ? "current" : "";
      return element("span", `${String(number).padStart(3)}  ${text}`, style);
    });
  byId("source").replaceChildren(...lines);
}

function describeRule(step) {
  const moment = panel.moments[step.moment];
  if (moment) return moment.why ? `${moment.label}. Rule: ${moment.why}` : moment.label;
  return step.values.rule ? `Rule for the state that execute last found: ${step.values.rule}` : "";
}

function showLog() {
  const first = Math.max(0, position + 1 - STEPS_IN_LOG);
  const rows = steps.slice(first, position + 1).flatMap((step, index) => {
    const style = first + index === position ? "current" : "";
    const row = element("li", `${first + index + 1}. ${step.thread}: ${step.what}`, style);
    return step.reason ? [element("li", `---- ${step.reason}`, "faint"), row] : [row];
  });
  byId("log").replaceChildren(...rows);
}

function goTo(wanted) {
  if (steps.length === 0) return;
  position = Math.max(0, Math.min(steps.length - 1, wanted));
  const step = steps[position];
  byId("position").value = position;
  byId("counter").textContent = `${position + 1} / ${steps.length}`;
  byId("what").textContent = `${step.thread}: ${step.what}${step.reason && ` (${step.reason})`}`;
  byId("rule").textContent = describeRule(step);
  byId("ending").textContent = position === steps.length - 1 ? data.ending : "";
  showThreads(step);
  showQueue(step.values);
  showCtl(step.values);
  showSource();
  showLog();
}

function goToEvent(direction) {
  let index = position + direction;
  while (steps[index] && !steps[index].isNote && !steps[index].reason) index += direction;
  goTo(index);
}

function choose(chosen) {
  panel = data.panels[chosen];
  steps = unpack(panel);
  byId("caption").textContent = panel.caption;
  byId("what").textContent = "This run has no steps.";
  byId("position").max = steps.length - 1;
  [...byId("pools").children].forEach((button, index) => {
    button.setAttribute("aria-pressed", index === chosen);
  });
  goTo(0);
}

const MOVES = [
  ["first", "Home", () => goTo(0)],
  ["previous-event", "ArrowUp", () => goToEvent(-1)],
  ["back", "ArrowLeft", () => goTo(position - 1)],
  ["forward", "ArrowRight", () => goTo(position + 1)],
  ["next-event", "ArrowDown", () => goToEvent(1)],
  ["last", "End", () => goTo(Infinity)],
];

for (const [id, key, move] of MOVES) {
  byId(id).addEventListener("click", move);
  document.addEventListener("keydown", (event) => {
    if (event.key === key && !event.altKey && !event.metaKey) {
      event.preventDefault();
      move();
    }
  });
}
byId("position").addEventListener("input", (event) => goTo(Number(event.target.value)));

data.panels.forEach(({ name }, index) => {
  const button = element("button", name);
  button.addEventListener("click", () => choose(index));
  byId("pools").append(button);
});
byId("pools").hidden = data.panels.length === 1;
choose(0);
