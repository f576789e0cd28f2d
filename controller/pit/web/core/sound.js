// Two tones for an alert, repeated, and one low tone for a lost link.

const REPEAT_MS = 2500;
const audio = new AudioContext();
let lastChime = -Infinity;

// Browsers keep a page silent until somebody has touched it.
for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => audio.resume());

export function isBlocked() {
  return audio.state !== "running";
}

export function chime() {
  if (performance.now() - lastChime < REPEAT_MS || isBlocked()) return;
  lastChime = performance.now();
  tone(880, 0, 0.25);
  tone(660, 0.25, 0.4);
}

export function toll() {
  if (!isBlocked()) tone(330, 0, 1.2);
}

function tone(frequency, delay, seconds) {
  const start = audio.currentTime + delay;
  const oscillator = new OscillatorNode(audio, { type: "triangle", frequency });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(0.5, start).exponentialRampToValueAtTime(0.01, start + seconds);
  oscillator.connect(volume).connect(audio.destination);
  oscillator.onended = () => volume.disconnect();
  oscillator.start(start);
  oscillator.stop(start + seconds);
}
