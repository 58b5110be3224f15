import type { Command } from 'commander';
import { defineChanges } from './hosts/change';
import { defineExplain } from './hosts/explain';
import { defineReports } from './hosts/report';
import { defineTranscripts } from './hosts/transcripts';

export function define(command: Command): void {
  defineReports(command);
  defineExplain(command);
  defineChanges(command);
  defineTranscripts(command);
}
