#!/usr/bin/env node

// A host waits for `record [--name NAME] -- COMMAND…` at each start, so that form skips the parser and all else.
const words = process.argv.slice(2);
const name = words[1] === '--name' ? words[2] : undefined;
const dashes = name === undefined ? 1 : 3;

if (words[0] === 'record' && words.indexOf('--') === dashes)
  await (await import('./record-stdio.js')).recordCommand(words.slice(dashes + 1), name);
else {
  // From Node 22 on, this spares later starts the compiling.
  ((await import('node:module')) as { enableCompileCache?: () => void }).enableCompileCache?.();
  await (await import('./program')).runProgram();
}

export {};
