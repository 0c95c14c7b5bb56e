// All that the page shows follows from the address after its `#`, so links, reload and Back need nothing more.

// The keys that say what the drawer holds.
const DRAWER = ["task", "of", "on", "case", "verdict", "trial"];
const CLOSED = Object.fromEntries(DRAWER.map((key) => [key, null]));

let address = new URLSearchParams();
const asked = (key) => address.get(key) ?? "";

// The address with some keys changed. An array repeats its key, and nothing removes it.
function addressWith(changes) {
  const changed = new URLSearchParams(address);
  for (const [key, value] of Object.entries(changes)) {
    changed.delete(key);
    for (const one of present([value])) changed.append(key, one);
  }
  return `#${changed}`;
}

const opening = (keys) => addressWith({ ...CLOSED, ...keys });
const link = (keys, ...children) => el("a", { href: opening(keys) }, children);

// With `replace`, Back passes over the step.
function go(changes, replace = false) {
  if (replace) location.replace(addressWith(changes));
  else location.hash = addressWith(changes);
}
