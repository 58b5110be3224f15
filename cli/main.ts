#!/usr/bin/env node

// A host waits for `record [--name NAME] -- COMMAND…` at each start, so that form skips the parser and all else.
const words = process.argv.slice(2);
const name = words[1] === '--name' ? words[2] : undefined;
const dashes = name === undefined ? 1 : 3;

// npm only warns of an older Node, and a host may start Loupe with another one than the shell has.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`error: Loupe needs Node 26 or later, and ${process.execPath} is ${process.versions.node}.`);
  process.exitCode = 2;
} else if (words[0] === 'record' && words.indexOf('--') === dashes)
  await (await import('./record-stdio.js')).recordCommand(words.slice(dashes + 1), name);
else {
  process.getBuiltinModule('node:module').enableCompileCache();
  await (await import('./program')).runProgram();
}

export {};
