// Unpack the blocks that page.py embeds. blocks.py gives their form, and columns.py what they hold.

import { byId } from "./dom.js";

const NEWLINE = 10;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** The running totals of `counts`, from 0 to their sum. */
export function totalsOf(counts) {
  const totals = new Int32Array(counts.length + 1);
  for (let at = 0; at < counts.length; at++) totals[at + 1] = totals[at] + counts[at];
  return totals;
}

function numbersOf(planes, count) {
  if (planes.length === count) return planes;
  const numbers = new Int32Array(count);
  for (let first = 0, shift = 0; first < planes.length; first += count, shift += 8) {
    for (let at = 0; at < count; at++) numbers[at] |= planes[first + at] << shift;
  }
  return numbers;
}

function signed(numbers) {
  const values = new Int32Array(numbers);
  for (let at = 0; at < values.length; at++) values[at] = (values[at] >>> 1) ^ -(values[at] & 1);
  return values;
}

/** The pieces of a text in which `part` starts, in either case. It may run on into the next. */
function piecesHolding(part, text, starts) {
  const [pattern, found] = [new RegExp(part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi"), []];
  for (let at = 0, match; (match = pattern.exec(text)) && match.index < text.length;) {
    while (starts[at + 1] <= match.index) at++;
    found.push(at);
    pattern.lastIndex = starts[at + 1];
  }
  return found;
}

/** For each form of column, how to read it. One of text becomes a function of a node. */
const FORMS = {
  integers: (numbers) => numbers,
  offsets: signed,
  series: (numbers) => totalsOf(signed(numbers)).subarray(1),
  strings(lengths, bytes) {
    const [text, starts] = [utf8.decode(bytes), totalsOf(lengths)];
    const textAt = (at) => (lengths[at] ? text.slice(starts[at], starts[at + 1]) : "");
    return Object.assign(textAt, { holding: (part) => piecesHolding(part, text, starts) });
  },
  records(lengths, bytes) {
    const [starts, known] = [totalsOf(lengths), new Map()];
    const textAt = (at) => utf8.decode(bytes.subarray(starts[at], starts[at + 1]));
    return (at) => {
      if (lengths[at] && !known.has(at)) known.set(at, JSON.parse(textAt(at)));
      return known.get(at);
    };
  },
};

function defineLazily(owner, name, make) {
  const get = () => Object.defineProperty(owner, name, { value: make() })[name];
  Object.defineProperty(owner, name, { configurable: true, get });
}

async function unpack(name) {
  const { body } = new Response(bytesOf(byId(name).content.textContent));
  const inflated = new Response(body.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await inflated.arrayBuffer());
  let read = 0;
  const take = (size) => bytes.subarray(read, (read += size));
  const [block, columns] = JSON.parse(utf8.decode(take(bytes.indexOf(NEWLINE) + 1)));
  for (const [path, form, count, width, size] of columns) {
    const [planes, text] = [take(count * width), take(size)];
    const owner = path.slice(0, -1).reduce((outer, key) => outer[key], block);
    defineLazily(owner, path.at(-1), () => FORMS[form](numbersOf(planes, count), text));
  }
  return block;
}

export const data = await unpack("graph");

/** The other blocks, each once `load` has unpacked it. The first screen needs none. */
export const blocks = {};
const loading = {};

export function load(...names) {
  const one = (name) => (loading[name] ??= unpack(name).then((it) => (blocks[name] = it)));
  return Promise.all(names.map(one));
}
