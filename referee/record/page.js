const $ = (id) => document.getElementById(id);
const scenes = [...document.querySelectorAll(".scene")];
const stepping = () => $("match").classList.contains("stepping");
let current = Math.max(0, scenes.indexOf(document.querySelector(".opening")));

const following = (kind) =>
  scenes.findIndex((scene, n) => n > current && scene.classList.contains(kind));

// Where each button leads from here.
const buttons = {
  previous: () => current - 1,
  next: () => current + 1,
  "next-round": () => following("round"),
  "next-intervention": () => following("intervention"),
};

const keys = {
  ArrowLeft: buttons.previous,
  ArrowRight: buttons.next,
};

function latestPosition() {
  for (const scene of scenes.slice(0, current + 1).reverse()) {
    const figure = [...scene.querySelectorAll(".position")].pop();
    if (figure) {
      const copy = figure.cloneNode(true);
      const caption = document.createElement("figcaption");
      caption.textContent = `As posted at ${scene.dataset.clock}`;
      copy.append(caption);
      return [copy];
    }
    if (scene.classList.contains("round")) break;
  }
  return [];
}

function show(index) {
  current = index;
  const scene = scenes[index];
  scenes.forEach((each, n) => {
    each.hidden = stepping() && n > index;
    each.setAttribute("aria-current", stepping() && n === index ? "step" : "false");
  });
  // A line should break between the headline's phrases, never between a name and its score.
  const phrases = scene.dataset.headline.split(" · ");
  $("headline").textContent = phrases.map((each) => each.replaceAll(" ", "\u00a0")).join(" · ");
  $("clock").textContent = scene.dataset.clock;
  $("count").textContent = `${index + 1} of ${scenes.length}`;
  $("slider").value = index + 1;
  $("slider").setAttribute("aria-valuetext", `${$("count").textContent}, at ${scene.dataset.clock}`);
  // A button that was really disabled would drop the keyboard's focus.
  for (const [id, target] of Object.entries(buttons)) {
    $(id).setAttribute("aria-disabled", !scenes[target()]);
  }
  $("position").replaceChildren(...latestPosition());
  $("position").hidden = !$("position").firstChild;
  $("position").scrollTop = $("position").scrollHeight;
  $("scenes").scrollTop = scene.offsetTop;
}

function go(index) {
  if (!scenes[index]) return;
  show(index);
  $("spoken").textContent = scenes[index].innerText;
  $("stage").scrollIntoView({ block: "nearest" });
}

function setStepping(on) {
  $("match").classList.toggle("stepping", on);
  $("by-step").setAttribute("aria-pressed", on);
  $("at-once").setAttribute("aria-pressed", !on);
  show(current);
}

for (const [id, target] of Object.entries(buttons)) {
  $(id).onclick = () => go(target());
}
for (const kind of ["round", "intervention"]) {
  $(`next-${kind}`).hidden = following(kind) < 0;
}
for (const link of $("interventions").querySelectorAll("a")) {
  link.onclick = (event) => {
    if (!stepping()) return;
    event.preventDefault();
    go(scenes.indexOf($(link.hash.slice(1))));
    $("slider").focus();
  };
}
$("slider").oninput = () => go($("slider").valueAsNumber - 1);
$("by-step").onclick = () => setStepping(true);
$("at-once").onclick = () => setStepping(false);
document.onkeydown = (event) => {
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!stepping() || !keys[event.key] || modified || event.target.matches("pre")) return;
  event.preventDefault();
  go(keys[event.key]());
};
window.onbeforeprint = () => setStepping(false);

$("modes").hidden = false;
setStepping(true);
