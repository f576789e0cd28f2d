// Each kind of notice has its own shape, so that colour is never the only signal.

import { svg } from "./dom.js";

const CIRCLE = "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20z";
const PATHS = {
  violation: "M8 2h8l6 6v8l-6 6H8l-6-6V8zM12 7v6M12 17v.01",
  warning: "M12 3l10.5 18h-21zM12 10v4M12 17.5v.01",
  fault: "M9 2v5M15 2v5M6 7h12v5a6 6 0 0 1-12 0zM12 18v4M2 21L22 3",
  unverified: `${CIRCLE}M9 9.5a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1-1.5 1.9M12 17.5v.01`,
  corrected: `${CIRCLE}M7.5 12.5l3 3 6-7`,
  cut: "M9 17H7A5 5 0 0 1 7 7M15 7h2a5 5 0 0 1 4 8M8 12h4M2 2l20 20",
  closed: `${CIRCLE}M7 12h10`,
  pending: `${CIRCLE}M12 6v6l4 2`,
  resolved: "M4 13l5 5L20 6",
  muted: "M3 9v6h4l5 4V5L7 9zM16 9l6 6M22 9l-6 6",
  calm: "M1.5 12Q12-2 22.5 12 12 26 1.5 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
};

export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
