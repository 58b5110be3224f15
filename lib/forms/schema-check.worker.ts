import { parseJson, stringifyJson } from '../json/exact';
import { serveJobs } from '../runtime/threads';
import type { CheckResult } from './issues';
import { SchemaCheck } from './schema-check';

const MAX_COMPILED = 200;
const compiled = new Map<string, SchemaCheck>();

function checkFor(schemaJson: string): SchemaCheck {
  if (compiled.size >= MAX_COMPILED) compiled.clear();
  const check = compiled.get(schemaJson) ?? new SchemaCheck(parseJson(schemaJson));
  compiled.set(schemaJson, check);
  return check;
}

const jobs = {
  check: ({ schemaJson, valueJson }: { schemaJson: string; valueJson: string }): CheckResult =>
    checkFor(schemaJson).check(valueJson),
  example: (schemaJson: string): string => stringifyJson(checkFor(schemaJson).example()),
};

export type SchemaJobs = typeof jobs;

serveJobs(jobs);
