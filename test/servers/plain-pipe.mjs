// What the recorder is measured against: `plain-pipe.mjs COMMAND…` only passes bytes on.
import { spawn } from 'node:child_process';

const child = spawn(process.argv[2], process.argv.slice(3));
process.stdin.pipe(child.stdin);
child.stdout.pipe(process.stdout);
child.stderr.pipe(process.stderr);
child.on('close', (code) => process.exit(code ?? 1));
