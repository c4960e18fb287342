// Unpack the two blocks that page.py embeds. columns.py describes what they hold.

import { byId } from "./dom.js";

async function unpack(id) {
  const letters = atob(byId(id).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export const data = await unpack("graph");

/** Signatures and docstrings: most of the page's bytes, which the first screen does without. */
export let texts;
let loading;

export function loadTexts() {
  return (loading ??= unpack("texts").then((unpacked) => (texts = unpacked)));
}
