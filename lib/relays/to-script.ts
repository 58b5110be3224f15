import type { TraceRow } from '@/prisma-free-db/traces';
import { sumOf } from '../cost/pricing';
import { stringifyJson } from '../json/exact';
import { asArray, ExactNumber, isJsonObject, type JsonValue, valueAt } from '../json/value';
import type { BoundServer, BoundTool } from '../scripts/bindings/catalog';
import { Identifiers } from '../scripts/bindings/names';
import { block, lineComment, memberAccess, valueKey } from '../scripts/bindings/source-text';
import { valueOfResult } from '../scripts/result-value';
import { STATUS_LABELS } from '../traces/call-status';
import type { Copy } from './copies';
import { expressionFor, scalarLiteral } from './expressions';
import { childrenOf, type Path, type Piece, walk } from './pieces';
import type { Step } from './steps';

const LINE_CHARS = 72;
const ID_KEY = /(^id|_id|Id|ID|[cC]ursor|[hH]andle|[sS]ha)$/;

export interface GeneratedScript {
  source: string;
  /** The copies that became variables. */
  passed: Copy[];
  /** The calls whose results mostly repeat what was passed to them, and so are not returned. */
  echoing: Set<Step>;
}

/** A call of the script, and what it is given back. */
interface Statement {
  step: Step;
  tool: BoundTool;
  variable: string;
  call: string;
  remarks: Set<string>;
  /** Set when a later call reads a part of its result that its type does not promise. */
  needsAny: boolean;
}

/** Whether the tool's type is sure to have this path. */
function isPromised({ outputSchema }: BoundTool, path: Path): boolean {
  let schema = outputSchema;
  for (const key of path) {
    if (!asArray(valueAt(schema, 'required'))?.includes(key)) return false;
    schema = valueAt(schema, 'properties', String(key));
  }
  return valueAt(schema, 'type') === 'string';
}

function idKeyOf(path: Path, value: JsonValue | undefined): string | undefined {
  const isScalar = typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber;
  return isScalar && String(value).length >= 3 && ID_KEY.test(String(path.at(-1)))
    ? scalarLiteral(value)
    : undefined;
}

function isEcho({ args, result }: Step, passed: Copy[]): boolean {
  if (passed.length === 0) return false;
  const answer = stringifyJson(valueOfResult(result));
  const pointers = new Set(passed.map(({ path }) => JSON.stringify(path)));
  const given = [...walk(args)].filter(([path]) => pointers.has(JSON.stringify(path)));
  // Without its quotes or brackets, since the answer may have it inside a longer value.
  const texts = given.map(([, value]) => stringifyJson(value).slice(1, -1));
  return 2 * sumOf(texts, (text) => (answer.includes(text) ? text.length : 0)) > answer.length;
}

function list(open: string, items: string[], close: string): string {
  const line = items.join(', ');
  if (line.length > LINE_CHARS || line.includes('\n'))
    return block(
      open,
      items.map((item) => `${item},`),
      close,
    );
  return open === '{' && line !== '' ? `{ ${line} }` : open + line + close;
}

class ScriptWriter {
  readonly passed: Copy[] = [];
  readonly echoing = new Set<Step>();
  readonly #lines: Array<Statement | string> = [];
  readonly #statements = new Map<Step, Statement>();
  readonly #variables = new Identifiers();
  /** The ids that results made up, which a new run will get anew. */
  readonly #ids = new Map<string, Pick<Piece, 'step' | 'path'>>();
  readonly #writtenIds = new Set<string>();
  readonly #copies = new Map<Step, Map<string, Copy[]>>();

  constructor(copies: Copy[]) {
    for (const copy of copies) {
      const byPath = this.#copies.get(copy.step) ?? new Map<string, Copy[]>();
      const key = JSON.stringify(copy.path);
      this.#copies.set(copy.step, byPath.set(key, [...(byPath.get(key) ?? []), copy]));
    }
  }

  add(step: Step, owner: string, tool: BoundTool): void {
    const callee = owner + memberAccess(tool.key);
    if (step.call.status !== 'ok')
      return void this.#lines.push(lineComment(`Left out: ${callee} (${STATUS_LABELS[step.call.status]}).`));
    const remarks = new Set<string>();
    const passedBefore = this.passed.length;
    const input = this.#code(step, step.args, [], remarks);
    if (isEcho(step, this.passed.slice(passedBefore))) {
      this.echoing.add(step);
      remarks.add('Its result repeats the data, so it is not returned.');
    }
    const noun = tool.identifier.replace(/^(get|read|fetch|list|load)([A-Z])/, (_all, _verb, first) =>
      first.toLowerCase(),
    );
    const variable = this.#variables.take(noun, 'result');
    const statement = { step, tool, variable, call: `await ${callee}(${input})`, remarks, needsAny: false };
    this.#lines.push(statement);
    this.#statements.set(step, statement);
    for (const [path, value] of walk(valueOfResult(step.result))) {
      const id = idKeyOf(path, value);
      // A place in a list is no safe way to pick a record again.
      if (id && !this.#writtenIds.has(id) && path.every((key) => typeof key === 'string'))
        this.#ids.set(id, { step, path });
    }
  }

  text(): string {
    const lines = this.#lines.flatMap((line) => {
      if (typeof line === 'string') return line;
      const { remarks, variable, needsAny, call } = line;
      return [...[...remarks].map(lineComment), `const ${variable}${needsAny ? ': any' : ''} = ${call};`];
    });
    const relayed = new Set([...this.passed.map(({ piece }) => piece.step), ...this.echoing]);
    const unread = [...this.#statements.values()].filter(({ step }) => !relayed.has(step));
    const variables = unread.map(({ variable }) => variable);
    if (variables.length > 0)
      lines.push(`return ${variables.length === 1 ? variables[0] : list('{', variables, '}')};`);
    return `${lines.join('\n')}\n`;
  }

  readonly #reach = ({ step, path = [] }: Pick<Piece, 'step' | 'path'>): string => {
    const statement = this.#statements.get(step) as Statement;
    const mayBeTyped = path.length > 0 || typeof valueOfResult(step.result) !== 'string';
    if (mayBeTyped && !isPromised(statement.tool, path)) statement.needsAny = true;
    return statement.variable + path.map(memberAccess).join('');
  };

  #code(step: Step, value: JsonValue | undefined, path: Path, remarks: Set<string>): string {
    const copies = this.#copies.get(step)?.get(JSON.stringify(path)) ?? [];
    const reachable = copies.filter(({ piece }) => piece.path && this.#statements.has(piece.step));
    const expression = expressionFor(reachable, this.#reach);
    if (expression) {
      this.passed.push(...expression.passes);
      if (expression.remark) remarks.add(expression.remark);
      return expression.code;
    }
    if (reachable.length > 0)
      remarks.add(`The model reworked "${path.join('.')}" from an earlier result, so it stands as written.`);

    const codeOf = ([key, child]: [string | number, JsonValue | undefined]): string =>
      this.#code(step, child, [...path, key], remarks);
    if (Array.isArray(value)) return list('[', childrenOf(value).map(codeOf), ']');
    if (isJsonObject(value))
      return list(
        '{',
        Object.entries(value).map((entry) => `${valueKey(entry[0])}: ${codeOf(entry)}`),
        '}',
      );
    const id = idKeyOf(path, value);
    const origin = id && this.#ids.get(id);
    if (origin) return this.#reach(origin);
    const literal = scalarLiteral(value);
    this.#writtenIds.add(literal);
    return literal;
  }
}

/**
 * The tool calls as a script, with relayed data passed in variables. `servers` has every tool that was called.
 * `owners` says how the script spells each trace's server.
 */
export function toScript(
  steps: Step[],
  copies: Copy[],
  servers: BoundServer[],
  owners: Map<TraceRow, string>,
): GeneratedScript {
  const writer = new ScriptWriter(copies);
  for (const step of steps) {
    const server = servers.find(({ name }) => name === step.trace.serverName);
    const tool = server?.tools.find(({ name }) => name === step.call.name);
    const owner = owners.get(step.trace);
    if (owner && tool && step.call.method === 'tools/call') writer.add(step, owner, tool);
  }
  return { source: writer.text(), passed: writer.passed, echoing: writer.echoing };
}
