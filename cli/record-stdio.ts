import type { RecordedServer } from '@/lib/recorder/recording';
import { exitLike } from '@/lib/recorder/stand-in';
import { recordStdio } from '@/lib/recorder/stdio-recorder';
import type { StdioConfig } from '@/lib/servers/config';
import { configForShellCommand, suggestName } from '@/lib/servers/targets';
import { reportFailure } from './terminal/failure';
import { remark } from './terminal/output';

/** A host shows this among the server's own stderr, so it says whose it is. */
export function warn(text: string): void {
  remark(`mcp-loupe: ${text.trim()}`, 'yellow');
}

export async function standIn(server: RecordedServer<StdioConfig>): Promise<never> {
  return exitLike(await recordStdio(server, warn));
}

export async function recordCommand(words: string[], name?: string): Promise<void> {
  try {
    const config = configForShellCommand(words);
    await standIn({ name: name || suggestName(config), config });
  } catch (error) {
    reportFailure(error);
  }
}
