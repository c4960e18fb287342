// Read the rows of hops that steps.py packs.

const readers = new Map();

/** A function from a row's number to its hops, each `{ node, via, line }`. */
export function rowsOf(block) {
  if (!readers.has(block)) readers.set(block, readerOf(block));
  return readers.get(block);
}

function readerOf({ vias, count, end, via, line }) {
  const firsts = new Int32Array(count.length + 1);
  for (let row = 0; row < count.length; row++) firsts[row + 1] = firsts[row] + count[row];
  const ends = new Int32Array(end);
  for (let hop = 1; hop < ends.length; hop++) ends[hop] += ends[hop - 1];

  /** A shared row is left out if `taken` has it, and then joins `taken`. */
  return function hopsOf(row, taken, hops = []) {
    for (let hop = firsts[row]; hop < firsts[row + 1]; hop++) {
      const [node, name] = [ends[hop], vias[via[hop]]];
      if (name !== "shared") hops.push({ node, via: name, line: line[hop] });
      else if (!taken.has(node)) hopsOf(node, taken.add(node), hops);
    }
    return hops;
  };
}
