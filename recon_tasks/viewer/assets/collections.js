// Sort, group and count.

/** A sorted copy. `key` gives a list of values, compared in turn. */
export function sortedBy(items, key) {
  const keyed = Array.from(items, (item) => [key(item), item]);
  keyed.sort(([a], [b]) => {
    const at = a.findIndex((value, index) => value !== b[index]);
    return at < 0 ? 0 : a[at] < b[at] ? -1 : 1;
  });
  return keyed.map(([, item]) => item);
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

export function figure(count) {
  return count.toLocaleString("en");
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}
