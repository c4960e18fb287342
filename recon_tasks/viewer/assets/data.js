// Unpack the blocks that page.py embeds. columns.py describes what they hold.

import { byId } from "./dom.js";

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

function unpack(name) {
  const stream = new Blob([bytesOf(byId(name).textContent)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
}

export const data = await unpack("graph");

/** The other blocks, each once `load` has unpacked it. The first screen needs none. */
export const blocks = {};
const loading = {};

export function load(...names) {
  const one = (name) => (loading[name] ??= unpack(name).then((it) => (blocks[name] = it)));
  return Promise.all(names.map(one));
}
