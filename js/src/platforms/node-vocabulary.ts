// Here the vocabulary loads itself. This lets the same import work in every runtime.

export {};
