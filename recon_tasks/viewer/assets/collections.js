// Sort, group and count.

/** A sorted copy. `key` gives a list of values, compared in turn. */
export function sortedBy(items, key) {
  const keyed = Array.from(items, (item) => ({ key: key(item), item }));
  return keyed.sort((a, b) => compared(a.key, b.key)).map((it) => it.item);
}

function compared(a, b) {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return a[at] < b[at] ? -1 : 1;
  return 0;
}

export function groupedBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (groups.has(name)) groups.get(name).push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

export function range(start, end) {
  const numbers = [];
  for (let number = start; number < end; number++) numbers.push(number);
  return numbers;
}

/** `toLocaleString` would first load its tables, which takes as long as drawing the map. */
export function figure(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}
