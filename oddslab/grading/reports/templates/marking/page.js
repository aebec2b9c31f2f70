// The marking page's screen and keys. Only HTML that oddslab has escaped is set as innerHTML.

const $ = (id) => document.getElementById(id);
const students = [...document.querySelectorAll("script.student")].map((script) => ({
  ...JSON.parse(script.textContent),
  shown: () => JSON.parse(script.nextElementSibling.textContent),
}));
const REUSE_KEYS = [..."QWERTY"];
const MOST_REUSABLE = 30;
// For each question, in the order that they were first met, so that each keeps its key.
const reusable = new Map(questions.map((each) => [each, new Set()]));
let question = questions[0];
let place = 0;

const state = (student = students[place], asked = question) => stateOf(student, asked);
const rubric = () => students[place].answers[question.name].rubric;
const figure = (points) => String(Math.round(points * 100) / 100);
const isPressed = (id) => $(id).getAttribute("aria-pressed") === "true";
const earned = (mark) => rubric().map(([text]) => mark.lines?.find((line) => line.text === text)?.earned ?? 0);
const paragraphs = (comment) => comment.split(/\n\s*\n/).map((text) => text.trim()).filter(Boolean);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function say(text) {
  $("notice").textContent = text;
  $("notice").hidden = !text;
  $("saved").hidden = true;
}

// Drawing

function drawList() {
  $("student").replaceChildren(...students.map((_, n) => new Option(labelOf(n))));
  $("student").selectedIndex = place;
}

function labelOf(n) {
  const { mark, dispute } = state(students[n]);
  const standing = dispute ? " · to settle" : mark.points === null ? "" : ` · ✓ ${figure(mark.points)}`;
  return (isPressed("names") ? students[n].name : `Answer ${n + 1}`) + standing;
}

function drawStudent() {
  const shown = students[place].shown();
  const pictures = (name) => (shown.pictures[name] ?? []).map((src) => element("img", { src, alt: "A figure from their notebook" }));
  $("answer").innerHTML = shown.answers[question.name];
  $("answer").prepend(...pictures(question.name));
  $("values").innerHTML = shown.values;
  $("work").innerHTML = isPressed("code") ? shown.work.trim() || "<p>They wrote no code.</p>" : "";
  for (const slot of $("work").querySelectorAll("[data-pictures]")) slot.append(...pictures(slot.dataset.pictures));
  $("work").hidden = !isPressed("code");
  $("model").hidden = !isPressed("example");
  $("sheet").scrollTop = 0;
  $("student").selectedIndex = place;
  $("comment").value = state().mark.comment;
  drawMark();
}

function drawMark() {
  const { mark, marks, dispute, isDone } = state();
  const ticks = earned(mark);
  $("rubric").replaceChildren(...rubric().map(([text, points], n) => {
    const worth = ticks[n] && ticks[n] < points ? `${figure(ticks[n])} / ${figure(points)}` : figure(points);
    const parts = [element("kbd", {}, n < 9 ? n + 1 : " "), element("span", {}, text), element("b", {}, worth)];
    const line = element("button", { onclick: (event) => tick(n, event.shiftKey) }, ...parts);
    line.setAttribute("aria-pressed", !ticks[n] ? "false" : ticks[n] < points ? "mixed" : "true");
    return line;
  }));
  $("total").textContent = `${isDone ? figure(mark.points ?? 0) : "–"} / ${figure(question.points)}`;
  const markers = marks.filter((m) => m.points != null).map((m) => m.marker || "Formgrader");
  const isUnticked = mark.points !== null && Math.abs(sum(ticks) - mark.points) > 1e-6;
  $("source").textContent = !isDone ? "" : !markers.length ? "Blank, so 0" : `By ${markers.join(" and ")}${isUnticked ? ", not on these lines" : ""}`;
  $("dispute").hidden = !dispute;
  $("dispute").replaceChildren(element("b", {}, dispute), " Take a mark, or tick the rubric afresh.", ...(dispute ? marks.filter((m) => m.points != null).map(rival) : []));
  // A comment alone would leave it unclear which mark was meant.
  $("comment").disabled = Boolean(dispute);
  $("student").options[place].text = labelOf(place);
  drawReusable();
  drawProgress();
}

function rival(mark) {
  const ticked = (mark.lines ?? []).flatMap((line, n) => (line.earned ? [n + 1] : []));
  const what = `${mark.marker || "Formgrader"}: ${figure(mark.points)}${ticked.length ? `, for line ${ticked.join(", ")}` : ""}`;
  const take = () => change({ points: mark.points, lines: mark.lines ?? [], comment: mark.comment ?? "" });
  const outOf = mark.lines?.length ? sum(mark.lines.map((line) => line.points)) : question.points;
  const disabled = mark.points > question.points || Math.abs(outOf - question.points) > 1e-6;
  return element("button", { onclick: take, disabled }, element("b", {}, what), " ", mark.comment ?? "");
}

function drawReusable() {
  const comment = $("comment").value;
  const isTyping = document.activeElement === $("comment");
  const others = students.filter((_, n) => !isTyping || n !== place);
  const used = new Set(others.flatMap((student) => paragraphs(state(student).mark.comment)));
  const known = [...new Set([...reusable.get(question), ...used])];
  reusable.set(question, new Set(isTyping ? known : known.filter((text) => used.has(text))));
  const all = [...reusable.get(question)];
  const typed = isTyping ? comment.split(/\n\s*\n/).at(-1).trim() : "";
  const found = all.filter((text) => text.toLowerCase().includes(typed.toLowerCase()));
  $("reuse").replaceChildren(...found.slice(0, MOST_REUSABLE).map((text) => {
    const key = element("kbd", {}, REUSE_KEYS[all.indexOf(text)] ?? " ");
    const button = element("button", { title: text, onclick: () => reuse(text, typed) }, key, element("span", {}, text));
    button.setAttribute("aria-pressed", paragraphs(comment).includes(text));
    return button;
  }));
}

function drawProgress() {
  const counts = questions.map((asked) => students.filter((student) => state(student, asked).isDone).length);
  const done = counts[questions.indexOf(question)];
  questions.forEach(({ number, name }, n) => {
    $("question").options[n].text = `Question ${number}, ${name}${counts[n] === students.length ? " ✓" : ""}`;
  });
  Object.assign($("bar"), { max: students.length, value: done });
  $("progress").textContent = `${done} of ${students.length} marked`;
  const unsaved = unsavedCount();
  $("unsaved").textContent = unsaved ? `Save ${unsaved} new` : "Save";
  $("who").textContent = store.get("marker") ?? "";
  $("unkept").hidden = store.isKeeping;
}

// Marking

function change(fields) {
  record(students[place], question, fields);
  $("comment").value = state().mark.comment;
  say("");
  drawMark();
}

function give(points) {
  const lines = rubric().map(([text, worth], n) => ({ text, points: worth, earned: points[n] }));
  const isFull = Math.abs(sum(points) - question.points) < 1e-6;
  change({ points: isFull ? question.points : Math.round(sum(points) * 1e9) / 1e9, lines });
}

function tick(n, isHalf) {
  if (n >= rubric().length) return;
  const points = earned(state().mark);
  const wanted = rubric()[n][1] / (isHalf ? 2 : 1);
  points[n] = points[n] === wanted ? 0 : wanted;
  give(points);
}

// Add a comment in place of the words that were typed to find it, or take it out again.
function reuse(text, typed = "") {
  if (!text || state().dispute) return;
  const parts = paragraphs($("comment").value).slice(0, typed ? -1 : undefined);
  const kept = parts.includes(text) ? parts.filter((part) => part !== text) : [...parts, text];
  $("comment").blur();
  change({ comment: kept.join("\n\n") });
}

// Moving

function go(asked, n) {
  document.activeElement.blur();
  const isNew = asked !== question || !$("student").length;
  [question, place] = [asked, (n + students.length) % students.length];
  if (isNew) {
    $("question").selectedIndex = questions.indexOf(question);
    $("prompt").innerHTML = question.prompt;
    $("model").innerHTML = `<h3 class="label">A model answer, from other data</h3>${question.model}`;
    drawList();
  }
  say("");
  drawStudent();
}

// To the first answer from `start` on that needs a mark, and after the last, to the next question.
function goToUnmarked(start) {
  const first = questions.indexOf(question);
  for (const asked of [...questions.slice(first), ...questions.slice(0, first)]) {
    const from = asked === question ? start : 0;
    const step = students.findIndex((_, n) => !state(students[(from + n) % students.length], asked).isDone);
    if (step >= 0) return go(asked, from + step);
  }
  go(question, place);
  say(`Every answer here is marked.${unsavedCount() ? " Press S to save your marks." : ""}`);
}

function toggle(id, part) {
  $(id).setAttribute("aria-pressed", !isPressed(id));
  drawList();
  drawStudent();
  if (part && isPressed(id)) $(part).scrollIntoView({ block: "nearest" });
}

const BUTTONS = {
  all: () => give(rubric().map(([, points]) => points)),
  none: () => give(rubric().map(() => 0)),
  clear: () => state().mark.points !== null && change({ points: null, lines: [] }),
  next: () => goToUnmarked(place + 1),
  previous: () => go(question, place - 1),
  following: () => go(question, place + 1),
  names: () => toggle("names"),
  code: () => toggle("code", "work"),
  example: () => toggle("example", "model"),
  open: () => $("file").click(),
  who() {
    $("marker").value = store.get("marker") ?? "";
    $("welcome").showModal();
  },
  start() {
    if (!$("marker").value.trim()) return $("marker").focus();
    store.set("marker", $("marker").value.trim());
    $("welcome").close();
    document.activeElement.blur();
    drawProgress();
  },
  save() {
    if (!ownMarks().length) return say("There is nothing to save yet.");
    say("");
    $("filename").textContent = saveFile();
    $("saved").hidden = false;
    drawProgress();
  },
};
const KEYS = {
  a: "all", u: "clear", n: "names", v: "code", m: "example", s: "save",
  enter: "next", arrowleft: "previous", arrowright: "following",
};

function actionFor(event) {
  const { target, key, code } = event;
  if (event.isComposing || event.altKey) return null;
  if ($("welcome").open) return key === "Enter" && BUTTONS.start;
  if (event.ctrlKey || event.metaKey) return key === "s" && BUTTONS.save;
  if (target === $("comment")) {
    if (key === "Escape") return () => (target.blur(), drawReusable());
    return key === "Enter" && !event.shiftKey && BUTTONS.next;
  }
  if (target.matches("select") || (target.matches("button") && key === "Enter")) return null;
  // By the key's place, since Shift or a French keyboard changes what it types.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  if (digit && !key.startsWith("Arrow")) return digit === "0" ? BUTTONS.none : () => tick(digit - 1, event.shiftKey);
  if (key.toLowerCase() === "c") return () => $("comment").focus();
  const n = REUSE_KEYS.indexOf(key.toUpperCase());
  return n >= 0 ? () => reuse([...reusable.get(question)][n]) : BUTTONS[KEYS[key.toLowerCase()]];
}

function listen() {
  for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = action;
  document.onkeydown = (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  };
  // A clicked button takes no focus, or Enter would press it again.
  $("desk").onmousedown = (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    document.activeElement.blur();
  };
  $("comment").oninput = ({ target }) => {
    record(students[place], question, { comment: target.value.toWellFormed?.() ?? target.value });
    drawReusable();
    drawProgress();
  };
  $("question").onchange = ({ target }) => go(questions[target.selectedIndex], 0);
  $("student").onchange = ({ target }) => go(question, target.selectedIndex);
  $("file").onchange = async ({ target }) => {
    const outcome = openFile(await target.files[0].text());
    target.value = "";
    drawList();
    goToUnmarked(0);
    say(outcome);
  };
  $("welcome").onclose = () => store.get("marker") || BUTTONS.who();
  window.onstorage = ({ key, newValue }) => {
    store.take(key, newValue);
    if (key === PREFIX + keyOf(students[place].id, question.name)) drawStudent();
    drawProgress();
  };
  window.onfocus = drawList;
  window.onbeforeunload = (event) => {
    if (unsavedCount()) event.preventDefault();
  };
}

// A frame or a sandbox would block the download, so no marking starts in one.
if (window.top === window && (location.protocol === "file:" || window.origin !== "null")) {
  store.load();
  [$("elsewhere").hidden, $("desk").hidden] = [true, false];
  $("question").append(...questions.map(() => new Option()));
  listen();
  goToUnmarked(0);
  if (!store.get("marker")) BUTTONS.who();
}
