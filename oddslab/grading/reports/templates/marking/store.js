// The marks made in this browser: kept as they are typed, and saved as a file.
"use strict";

const { heading, questions } = JSON.parse(document.getElementById("setup").textContent);
// Every page on this computer may share one storage, so each key says whose it is.
const PREFIX = `oddslab/${heading.course}/${heading.homework}/`;

const store = {
  values: new Map(),
  isKeeping: true,

  load() {
    this.attempt(() => {
      for (const key of Object.keys(localStorage)) this.take(key, localStorage.getItem(key));
    });
    this.set("opened", Date.now()); // Finds out now whether writing is allowed.
  },
  take(key, text) {
    if (key?.startsWith(PREFIX) && text) this.values.set(key.slice(PREFIX.length), JSON.parse(text));
  },
  get(key) {
    return this.values.get(key);
  },
  set(key, value) {
    this.values.set(key, value);
    this.attempt(() => localStorage.setItem(PREFIX + key, JSON.stringify(value)));
  },
  attempt(action) {
    try {
      action();
    } catch {
      this.isKeeping = false;
    }
  },
};

// One key for each answer, so that two tabs don't write over each other's work.
const keyOf = (student, question) => `mark/${question}/${student}`;
const idOf = (mark) => [mark.marker, mark.at];
const isAmong = (mark, ids) => ids.some(([marker, at]) => marker === mark.marker && at === mark.at);
const isSameMarker = (a, b) => a.toLowerCase() === b.toLowerCase();
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function ownMarks() {
  return [...store.values].filter(([key]) => key.startsWith("mark/")).map(([, mark]) => mark);
}

function keep(mark, isSaved = false) {
  store.set(keyOf(mark.student, mark.question), mark);
  if (isSaved) store.set(`saved/${mark.question}/${mark.student}`, mark.at);
}

function unsavedCount() {
  return ownMarks().filter((m) => store.get(`saved/${m.question}/${m.student}`) !== m.at).length;
}

// This browser's mark for an answer, unless `oddslab grade` had read it when it wrote this page.
function unreadMark(student, question) {
  const own = store.get(keyOf(student.id, question.name));
  const isRead = ([marker, at]) => isSameMarker(marker, own.marker) && at >= own.at;
  return own && !student.answers[question.name].read.some(isRead) ? own : undefined;
}

// How an answer stands. `marks` are those that bear on it, and `mark` is the one to show.
function stateOf(student, question) {
  const answer = student.answers[question.name];
  const own = unreadMark(student, question);
  const blank = { points: null, lines: [], comment: "" };
  let { dispute, entered: mark, standing: marks } = answer;
  if (own) {
    const isReplaced = (m) => isSameMarker(m.marker, own.marker) || isAmong(m, own.replaces ?? []);
    const unseen = marks.filter((m) => !isReplaced(m));
    [dispute, mark, marks] = ["", own, [...unseen, own]];
    const given = marks.filter((m) => m.points != null);
    if (given.some((m) => m.answer !== answer.digest)) dispute = "The answer has changed since it was marked.";
    else if (new Set(given.map((m) => m.points)).size > 1) dispute = "The marks clash.";
    else if (own.points == null && given.length) mark = { ...given[0], comment: own.comment };
  }
  mark = dispute ? blank : { ...blank, ...mark };
  return { mark, marks, dispute, isDone: !dispute && (mark.points !== null || answer.isBlank) };
}

// Record a change to an answer's points, lines or comment, over every mark that is on show.
function record(student, question, change) {
  const answer = student.answers[question.name];
  const { mark, marks } = stateOf(student, question);
  const marker = store.get("marker");
  const earlier = store.get(keyOf(student.id, question.name));
  const others = marks.filter((m) => !isSameMarker(m.marker, marker));
  const replaces = [...(earlier?.replaces ?? [])];
  replaces.push(...others.filter((m) => !isAmong(m, replaces)).map(idOf));
  // Later than this marker's other marks, even if the clock has been put back.
  const times = answer.read.filter(([name]) => isSameMarker(name, marker)).map(([, at]) => at);
  const at = Math.max(Date.now(), ...[...times, earlier?.at ?? 0].map((time) => time + 1));
  const { points, lines, comment } = { ...mark, ...change };
  const place = { student: student.id, question: question.name, answer: answer.digest };
  keep({ ...place, marker, at, points, lines, comment, replaces });
}

// Download every mark made here, and return the file's name.
function saveFile() {
  const marks = ownMarks();
  const marker = store.get("marker").replace(/[^\p{L}\p{N}]+/gu, "-");
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * 60000);
  const time = now.toISOString().slice(0, 19).replaceAll(":", "").replace("T", "-");
  const rows = marks.map((mark) => JSON.stringify(mark)).join(",\n");
  const text = `${JSON.stringify(heading).slice(0, -1)},"marks":[\n${rows}\n]}\n`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${heading.homework}-marks-${marker}-${time}.json`;
  link.click();
  for (const mark of marks) keep(mark, true);
  return link.download;
}

// Carry on from a saved file, and return what to tell the marker.
function openFile(text) {
  let marks;
  try {
    const file = JSON.parse(text);
    const other = Object.keys(heading).find((field) => file[field] !== heading[field]);
    if (other) return `Nothing was opened: that file is of another ${other}.`;
    marks = file.marks;
    const isMark = (m) => [m.student, m.question, m.marker].every((s) => s.trim()) && m.at > 0 && m.lines.every((line) => line.points >= 0);
    if (!marks.every(isMark)) throw new TypeError();
  } catch {
    return "Nothing was opened: that file is damaged, or was not saved by this page.";
  }
  const stranger = marks.find((mark) => !isSameMarker(mark.marker, store.get("marker")));
  if (stranger) {
    return `Nothing was opened: that file has marks by ${stranger.marker}. If that is you, click your name above and change it. Different markers’ files are merged by oddslab grade.`;
  }
  const newer = marks.filter((m) => m.at > (store.get(keyOf(m.student, m.question))?.at ?? 0));
  for (const mark of newer) keep(mark, true);
  return `Marks taken from that file: ${newer.length}. Already here: ${marks.length - newer.length}.`;
}
