// The front page's two forms. A room is opened first, so that the referee has somewhere to answer.

const setup = document.getElementById("setup");
const claim = document.getElementById("claim");
const fields = setup.elements;

// Returns nothing if it is refused, and shows why in `alert`.
async function post(path, body, alert, key = "", headers = {}) {
  alert.replaceChildren();
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { Authorization: `Bearer ${key}`, ...headers },
      body: body instanceof File ? body : JSON.stringify(body),
    });
    if (response.ok) return await response.json();
    if (response.headers.get("Content-Type") === "application/json") {
      alert.innerHTML = (await response.json()).refusal;
    } else {
      alert.textContent = `That was refused (${response.status}). ${response.status < 500 && response.status !== 413 ? await response.text() : ""}`;
    }
  } catch {
    alert.textContent = "The referee cannot be reached, or the file is too large. Try again.";
  }
}

export function upload(file, caption, alert, key) {
  const headers = { "X-Name": encodeURIComponent(file.name), "X-Caption": encodeURIComponent(caption) };
  return post("upload", file, alert, key, headers);
}

function fit() {
  const game = fields.game.selectedOptions[0].dataset;
  const [computer, friend] = fields.who;
  computer.disabled = !("computer" in game);
  if (computer.disabled && computer.checked) friend.checked = true;
  for (const label of setup.querySelectorAll("[data-who]")) {
    label.hidden = !label.dataset.who.includes(fields.who.value);
  }
  document.getElementById("pack").hidden ||= !("packs" in game);
  document.getElementById("summary").textContent = game.summary;
  const names = game.rules.split(" ");
  if ([...fields.rules].map((option) => option.value).join(" ") !== game.rules) {
    fields.rules.replaceChildren(...names.map((name) => new Option(name)));
  }
  document.getElementById("rule-sets").hidden = names.length < 2;
}

// `room` has the page's key, if it has one, and enter(key).
export function attend(room) {
  const password = () => fields.password?.value ?? "";
  let sent = { file: null, pack: "" };

  async function submit(alert) {
    if (!room.key) {
      const opened = await post("rooms", { password: password() }, alert);
      if (!opened) return;
      room.enter(opened.key);
    }
    const { who, pack } = fields;
    const file = pack.closest("[hidden]") ? null : (pack.files[0] ?? null);
    if (file !== sent.file) {
      const taken = file ? await upload(file, "", alert, room.key) : { pack: "" };
      if (taken && file && !taken.pack) alert.textContent = "That file was not taken. The referee says why below.";
      if (alert.textContent) return;
      sent = { file, pack: taken.pack };
    }
    const form = Object.fromEntries(["game", "rules", "name", "first", "second", "settings"].map((n) => [n, fields[n].value]));
    const against = who.value === "computer" ? fields.against.value : "";
    await post("setup", { ...form, against, plays: who.value === "friend", pack: sent.pack }, alert, room.key);
  }

  async function bring(alert) {
    const claimed = await post("claim", { code: claim.elements.code.value, password: password() }, alert);
    if (claimed) room.enter(claimed.key);
  }

  for (const [form, work] of [[setup, submit], [claim, bring]]) {
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (form.ariaBusy === "true") return;
      form.ariaBusy = true;
      await work(form.querySelector(".refusal"));
      form.ariaBusy = false;
    };
  }
  setup.onchange = fit;
  fit();
}
