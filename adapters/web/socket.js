// The line to the referee. A message is kept, and sent again, until the referee has answered it.
// It has the same id each time, so it counts once.

const SILENCE = 13_000; // The server sends a frame every five seconds or so.
const NO_SUCH_LINK = 4404, ELSEWHERE = 4409, FULL = 4429;

// It is as long and as random as a key.
const newId = () => [...crypto.getRandomValues(new Uint8Array(27))].map((n) => (n % 32).toString(32)).join("");

// Where storage is blocked, a page only forgets when it is reloaded.
function kept(storage, name, value) {
  try {
    if (value) window[storage].setItem(name, JSON.stringify(value));
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return value;
  }
}

export class Line {
  // `on` has frame(frame, isFirst), answer(message, answer), state(name) and unsent(messages).
  constructor(key, on) {
    this.key = key;
    this.on = on;
    this.unsent = kept("sessionStorage", key) ?? [];
    this.heir = kept("localStorage", key);
    this.#connect();
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#lose());
    document.addEventListener("visibilitychange", () => this.#wake());
    setInterval(() => this.socket && Date.now() - this.heard > SILENCE && this.#lose(), 1000);
  }

  send(message) {
    const named = { id: newId(), ...message };
    this.#keep([...this.unsent, named]);
    if (this.isLive) this.socket.send(JSON.stringify(named));
  }

  // The key to take this one's place, if the referee changes it. The old link then leads there, on this device.
  nameHeir() {
    return (this.heir ??= kept("localStorage", this.key, newId()));
  }

  #connect() {
    clearTimeout(this.retry);
    const url = new URL("socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.socket = new WebSocket(url);
    this.heard = Date.now();
    this.socket.onopen = () => this.socket.send(this.key);
    this.socket.onclose = (event) => this.#lose(event.code);
    this.socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
  }

  #hear(data) {
    this.heard = Date.now();
    if (data.done) {
      const message = this.unsent.find((each) => each.id === data.done);
      this.#keep(this.unsent.filter((each) => each !== message));
      if (message) this.on.answer(message, data);
      return;
    }
    // The referee has been upgraded, and this script may no longer suit it.
    if (data.edition !== (this.edition ??= data.edition)) return location.reload();
    const isFirst = !this.isLive;
    this.isLive = true;
    if (isFirst) {
      this.on.state("");
      this.#keep(this.unsent);
      for (const message of this.unsent) this.socket.send(JSON.stringify(message));
    }
    this.on.frame(data, isFirst);
  }

  #lose(code) {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
    this.isLive = false;
    this.isGone = code === NO_SUCH_LINK;
    if (this.isGone && this.heir) return location.replace(`#${this.heir}`);
    this.on.state({ [NO_SUCH_LINK]: "gone", [ELSEWHERE]: "elsewhere", [FULL]: "full" }[code] ?? "offline");
    if (this.isGone || code === ELSEWHERE) return;
    // After a restart the clocks wait a moment for the players, so a crowd must not come first.
    const pause = code === FULL ? 20_000 : this.isPatient ? 3000 : 600;
    this.retry = setTimeout(() => this.#connect(), pause * (0.5 + Math.random()));
  }

  // A phone that has slept holds a socket that only looks open.
  #wake() {
    if (document.hidden || this.isGone) return;
    if (Date.now() - this.heard > SILENCE / 2) this.#lose();
    if (!this.socket) this.#connect();
  }

  #keep(unsent) {
    this.unsent = unsent;
    this.on.unsent(unsent);
    kept("sessionStorage", this.key, unsent);
  }
}
