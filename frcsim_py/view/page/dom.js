// Building and updating the page. Text only ever goes in as text, never as HTML.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function setText(id, text) {
  if (byId(id).textContent !== String(text)) byId(id).textContent = text;
}

export function menu(options, value, onChange) {
  const items = options.map(([key, label]) => make("option", { value: key }, label));
  const select = make("select", { onchange: () => onChange(select.value) }, ...items);
  select.value = value;
  return select;
}

export function highlight(container, key, value) {
  for (const button of byId(container).children) button.ariaPressed = button.classList.toggle("on", button.dataset[key] === value);
}

export function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

// Preferences; those in sessionStorage belong to one tab. A browser may refuse to store them.
export function recall(key, otherwise, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // They then last only as long as the page.
  }
}
