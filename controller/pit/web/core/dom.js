// Builds elements. A string child always becomes text, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  setChildren(element, ...children);
  return element;
}

/** Replaces the children. Lists are flattened; null, false and "" are left out. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export function html(tag, className, ...children) {
  return fill(document.createElement(tag), className ? { class: className } : {}, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function placed(x, y, scale, ...children) {
  return svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, children);
}

export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** Returns a function that shows `draw(data)` in `element`, and does nothing while the data stay the same. */
export function redrawing(element, draw) {
  let drawn;
  return (data) => {
    const key = JSON.stringify(data);
    if (key !== drawn) setChildren(element, draw(data));
    drawn = key;
  };
}

/** An element that `refresh` redraws whenever what `read` returns has changed. */
export function part(tag, className, draw, read) {
  const element = html(tag, className);
  const show = redrawing(element, draw);
  return { element, refresh: (...given) => show(read(...given)) };
}

/** Returns a function that shows items in `list`. Each keeps its element, so news disturbs no tap, focus or scroll. */
export function keyedList(list, keyOf, create) {
  let rows = new Map();
  return (items) => {
    const before = rows;
    rows = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? create(item)]));
    for (const [key, row] of before) if (!rows.has(key)) row.element.remove();
    let next = list.firstChild;
    items.forEach((item, place) => {
      const row = rows.get(keyOf(item));
      row.refresh(item, place);
      if (row.element === next) next = next.nextSibling;
      else list.insertBefore(row.element, next);
    });
  };
}

export function control(tag, properties, ...children) {
  return Object.assign(html(tag, "", children), properties);
}

export function button(label, onclick, className = "") {
  return control("button", { type: "button", className, onclick }, label);
}

export function link(href, className, ...children) {
  return control("a", { href, className }, children);
}

export function field(label, input) {
  return html("label", "field", label, input);
}
