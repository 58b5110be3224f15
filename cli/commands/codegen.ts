import { basename, extname, join } from 'node:path';
import type { Command } from 'commander';
import { readListingFile } from '@/lib/cost/listing-file';
import { plural } from '@/lib/format';
import { openStore } from '@/lib/runtime/store';
import { bindServers, type ToolListing } from '@/lib/scripts/bindings/catalog';
import { bindingFiles } from '@/lib/scripts/bindings/files';
import { writeBindings } from '@/lib/scripts/bindings/write';
import { listTools } from '@/lib/scripts/servers';
import { collect } from '../arguments';
import {
  addServersOptions,
  noServers,
  resolveServers,
  type ServersOptions,
  withServers,
} from '../script-options';
import { print, printJson, remark, safe } from '../terminal/output';

interface Options extends ServersOptions {
  out: string;
  listing?: string[];
  json?: boolean;
}

function listingInFile(path: string): ToolListing {
  return { name: basename(path, extname(path)), tools: readListingFile(path).server.tools };
}

async function generate(options: Options): Promise<void> {
  const fromFiles = (options.listing ?? []).map(listingInFile);
  const store = openStore();
  const targets = await resolveServers(store, options);
  if (targets.length + fromFiles.length === 0) throw noServers();
  const servers = bindServers([...(await withServers(store, targets, {}, listTools)), ...fromFiles]);
  const files = bindingFiles(servers);
  const removed = writeBindings(options.out, files);
  const written = servers.map(({ name, identifier, tools }) => ({
    name,
    folder: join(options.out, identifier),
    tools: tools.length,
  }));
  if (options.json)
    return printJson({ folder: options.out, servers: written, files: [...files.keys()], removed });
  for (const { name, folder, tools } of written)
    print(safe(`${name}: ${plural(tools, 'tool')} in ${folder}`));
  if (removed.length > 0) remark(`Removed ${plural(removed.length, 'file')} of tools that are gone.`);
}

export function define(command: Command): void {
  addServersOptions(command)
    .option('-o, --out <folder>', 'where to write', 'servers')
    .option('--listing <file>', 'a saved tools/list, bound under the name of its file (repeatable)', collect)
    .option('--json', 'print what was written as JSON')
    .action(generate);
}
