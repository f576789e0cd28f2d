// The connection to the server. Every connection starts with a snapshot, so none needs to know what the last one saw.

const SILENCE_MS = 3500; // the server speaks every second
const RETRY_MS = 1000;

export function connect({ events, onEvent, onDead }) {
  let source;
  let timer;

  function after(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function open() {
    source = new EventSource("events");
    source.onerror = drop;
    for (const name of events) source.addEventListener(name, hear);
    after(SILENCE_MS, drop);
  }

  function hear(event) {
    after(SILENCE_MS, drop);
    try {
      onEvent(event.type, JSON.parse(event.data));
    } catch (error) {
      drop(); // a screen that has missed something must not pass for a live one
      throw error;
    }
  }

  function drop() {
    source.close();
    after(RETRY_MS, open);
    onDead();
  }

  open();
}
