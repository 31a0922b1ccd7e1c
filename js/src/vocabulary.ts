// The tokenizer's tables are the custom sections of a WebAssembly file that has no code, as every
// runtime and bundler has a way to carry such a file.

import { platform } from "#platform";

let vocabulary: WebAssembly.Module | undefined;

export function setVocabulary(module: WebAssembly.Module): void {
  vocabulary = module;
}

/** It throws the advice for one who has none. */
export function table(name: string): Uint8Array {
  try {
    vocabulary ??= platform.vocabulary?.();
  } catch (thrown) {
    throw `keep the package's vocabulary.wasm beside its code: ${thrown}`;
  }
  const [section] = vocabulary ? WebAssembly.Module.customSections(vocabulary, name) : [];
  if (!section) throw 'add `import "promptc/vocabulary";` to your code';
  return new Uint8Array(section);
}
