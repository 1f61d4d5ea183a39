// Puts what the referee sends in its place, and sends back what is typed or tapped.
// The HTML is the server's, with all user text escaped. No rule of any game is here.

import { attend, upload } from "./front.js";
import { Line } from "./socket.js";

const $ = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const flag = (name, value) => document.body.toggleAttribute(`data-${name}`, Boolean(value));
const hasMouse = matchMedia("(pointer: fine)").matches;

const STATES = {
  connecting: "… Connecting",
  offline: "⚠︎ Offline, trying again",
  elsewhere: "⚠︎ Open in too many pages",
  full: "⚠︎ Full, trying again",
  empty: "○ Waiting",
  ready: "○ Waiting to start",
  running: "● Live",
  held: "‖ Clock held",
  paused: "‖ Paused",
  finished: "■ Finished",
};
const MOST_LINES = 600;

let line, facts = {}, trouble = "connecting", sheet = "", seen = 0;
let clock = { now: 0, held: false, at: 0 };
const regions = new Set();

// The frame of the page

function showState() {
  const state = trouble || (clock.held ? "held" : facts.state);
  document.body.dataset.state = state;
  if ($("state").textContent !== STATES[state]) $("state").textContent = STATES[state] ?? "";
  const isGone = state === "gone";
  const isSettingUp = !room.key || (facts.state ? facts.organiser : !$("front").hidden);
  flag("in-room", room.key);
  $("gone").hidden = !isGone;
  $("front").hidden = isGone || !isSettingUp;
  $("top").hidden = isGone || isSettingUp;
  $("table").hidden = isGone || !facts.state;
  tick();
}

function showFacts(latest) {
  if (latest.sheet !== facts.sheet) sheet = latest.sheet ?? "";
  facts = latest;
  document.title = facts.title;
  document.body.dataset.role = facts.role;
  flag("empty", facts.state === "empty");
  $("say").hidden = !["player", "host"].includes(facts.role);
  $("aloud").hidden = !facts.secret;
  $("attach").hidden = !(facts.uploads || facts.organiser);
  showPrompt();
}

function showPrompt() {
  const isPrivate = facts.secret && !$("aloud").control.checked;
  let prompt = facts.role === "host" ? "A ruling, or talk to all" : "Your move, or talk to all";
  if (facts.nameless) prompt = "Your name, to take a seat";
  $("text").placeholder = $("text").ariaLabel = isPrivate ? "Your move, in private" : prompt;
}

function showSheet() {
  const has = (name) => all("[data-tab]").some((tab) => tab.dataset.tab === name);
  if (!has(sheet)) sheet = "";
  for (const tab of all("[data-tab]")) tab.ariaPressed = tab.dataset.tab === sheet;
  for (const each of all(".sheet")) each.classList.toggle("shown", each.dataset.sheet === sheet);
  document.body.dataset.sheet = sheet.split(" ")[0];
  for (const form of all(".note")) {
    const [input] = form.elements;
    const tab = all("[data-note]").find((each) => each.dataset.tab === form.parentNode.dataset.sheet);
    if (input.value === input.defaultValue || input.value.trim() === tab?.dataset.note) {
      input.value = input.defaultValue = tab?.dataset.note ?? "";
    }
  }
}

function tick() {
  const runs = document.body.dataset.state === "running";
  const now = clock.now + (runs ? performance.now() - clock.at : 0);
  for (const timer of all("[data-ends]")) {
    const left = Math.max(0, Math.ceil((timer.dataset.ends - now) / 1000));
    const face = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    // Offline, the clock may be running or held, and nothing here can tell.
    const text = trouble ? "–:––" : face;
    if (timer.textContent !== text) timer.textContent = text;
    timer.parentNode.classList.toggle("soon", runs && left <= 10);
  }
}

// What the referee sends

function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return [...template.content.children];
}

// What has not changed stays, with its focus, its half-typed note and its picture.
function place(id, html) {
  const home = $(id), old = [...home.children], fresh = parsed(html);
  const hadFocus = home.contains(document.activeElement);
  const wanted = fresh.map((node) => {
    node.source = node.outerHTML;
    const same = old.findIndex((each) => each.source === node.source);
    return same < 0 ? node : old.splice(same, 1)[0];
  });
  // An image goes on showing its old picture until the new one has come.
  const [before, after] = [old, wanted.filter((node) => fresh.includes(node))].map((nodes) =>
    nodes.map((node) => node.querySelector("img")).find(Boolean));
  if (id === "position" && before && after) {
    Object.assign(before, { src: after.getAttribute("src"), alt: after.alt });
    after.replaceWith(before);
  }
  for (const node of old) node.remove();
  wanted.forEach((node, n) => home.children[n] !== node && home.insertBefore(node, home.children[n] ?? null));
  if (hadFocus && !home.contains(document.activeElement) && hasMouse) $("text").focus();
  for (const spot of home.querySelectorAll("[data-box]")) {
    const [left, top, width, height] = spot.dataset.box.split(" ").map((share) => `${share * 100}%`);
    Object.assign(spot.style, { left, top, width, height });
  }
}

function onFrame(frame, isFirst) {
  const { facts: latest, ...changed } = frame.regions;
  if (isFirst) for (const id of regions) changed[id] ??= "";
  for (const [id, html] of Object.entries(changed)) {
    regions.add(id);
    place(id, html);
  }
  if (latest) showFacts(latest);
  clock = { now: frame.now, held: frame.held, at: performance.now() };

  // A screen reader is spared the history.
  $("talk").ariaLive = isFirst ? "off" : "polite";
  if (isFirst) $("log").replaceChildren();
  for (const [order, html] of frame.lines) {
    $("log").append(...parsed(html));
    seen = Math.max(seen, order);
  }
  while ($("log").children.length > MOST_LINES) $("log").firstChild.remove();

  line.isPatient = facts.role !== "player";
  showState();
  showSheet();
  const isATable = !$("position").querySelector("img") && facts.role !== "season";
  if ("position" in changed && isATable) $("board").scrollTop = $("board").scrollHeight;
  if (!$("front").hidden && frame.lines.length) $("dock").scrollIntoView({ block: "nearest" });
  if (isFirst && hasMouse && $("front").hidden && document.activeElement === document.body) $("text").focus();
}

function onAnswer(message, answer) {
  if (answer.key) location.assign(`#${answer.key}`);
  if (!answer.refusal) return;
  $("refusal").innerHTML = answer.refusal;
  if (message.act === "say") $("text").value ||= message.text;
}

function onUnsent(messages) {
  $("unsent").replaceChildren(...messages.map(({ act, text }) => {
    const item = document.createElement("li");
    item.textContent = `Not sent yet: ${act === "say" ? text : "your tap"}`;
    return item;
  }));
}

// What the person does

function send(act, text, more = {}) {
  $("refusal").replaceChildren();
  $("talk").scrollTop = 0;
  const heir = facts.nameless || text === room.key ? line.nameHeir() : "";
  line.send({ act, text, seen, heir, ...more });
}

function write(text, from = $("text").selectionStart, to = $("text").selectionEnd) {
  $("text").setRangeText(text, Math.max(0, from), to, "end");
  $("text").scrollLeft = $("text").scrollWidth;
}

const taps = {
  press: (data) => send("press", data),
  say: (text) => send("say", text),
  start(text, button) {
    write(text, 0, $("text").value.length);
    // A phone's own keyboard would cover the board, and the page has keys.
    if (hasMouse || !button.matches(".spot")) $("text").focus();
  },
  type(key, _, event) {
    const { selectionStart: from, selectionEnd: to } = $("text");
    write(key, key || from < to ? from : from - 1);
    if (hasMouse && event.detail) $("text").focus();
  },
  tab(name) {
    sheet = name === sheet && name.startsWith("handout") ? "" : name;
    showSheet();
    $("sheets").scrollTop = 0;
    document.querySelector(".handout.shown")?.scrollIntoView({ block: "nearest" });
  },
  replace: (key) => send("replace", key),
  async copy(url, button) {
    getSelection().selectAllChildren(button.parentNode.querySelector(".copy"));
    // Without TLS there is no clipboard object, but the old way works.
    await (navigator.clipboard?.writeText(url) ?? document.execCommand("copy"));
    button.textContent = "Copied";
  },
};

$("table").onclick = (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.ask && !confirm(button.dataset.ask)) return;
  const tap = button && Object.keys(taps).find((name) => name in button.dataset);
  if (tap) return taps[tap](button.dataset[tap], button, event);
  const code = event.target.closest("code");
  if (code?.textContent.startsWith("!") && !$("say").hidden) taps.start(code.textContent, code);
};

$("table").onsubmit = (event) => {
  event.preventDefault();
  const form = event.target, [input] = form.elements;
  if (form.matches(".note")) return send("say", `${form.dataset.name} = ${input.value}`);
  if (input.value.trim()) send("say", input.value.trim(), { aloud: facts.secret ? $("aloud").control.checked : null });
  form.reset();
  showPrompt();
};

// Typing anywhere goes to the input.
onkeydown = ({ key, target, ctrlKey, metaKey }) => {
  if (/^\S$/.test(key) && !ctrlKey && !metaKey && !target.matches("input, select")) $("text").focus();
};

$("aloud").onchange = showPrompt;
$("attach").onclick = () => $("file").click();
$("file").onchange = async () => {
  const [file] = $("file").files, caption = $("text").value.trim();
  if (file && (await upload(file, caption, $("refusal"), room.key))) $("say").reset();
  $("file").value = "";
};

// The key follows the #, so it is in no request and no referrer.

const room = {
  key: "",
  enter(key) {
    this.key = key;
    if (location.hash !== `#${key}`) history[location.hash ? "replaceState" : "pushState"](null, "", `#${key}`);
    line = new Line(key, {
      frame: onFrame,
      answer: onAnswer,
      unsent: onUnsent,
      state(name) {
        trouble = name;
        showState();
      },
    });
  },
};

onhashchange = () => location.reload();
attend(room);
if (location.hash.length > 1) room.enter(location.hash.slice(1).replace(/[.,;:!?)]+$/, ""));
showState();
setInterval(tick, 100);
