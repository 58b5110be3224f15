import type { AnswerInput, InputRequest } from '@/lib/connections/inputs';
import { LoupeError } from '@/lib/errors';
import { tryParseJson } from '@/lib/json/exact';
import { asArray, asObject, asString, type JsonObject, type JsonValue, valueAt } from '@/lib/json/value';
import { samplingAnswer, withDefaults } from '@/lib/protocol/input-answers';
import { ask, canAsk, confirm, inTurn } from './ask';
import { remark } from './output';

/** `--answer`: an action's name, a form's content, a sampling reply's text, or the whole result as JSON. */
function fromOption({ method, params }: InputRequest, text: string): JsonValue {
  const given = asObject(tryParseJson(text));
  if (method === 'sampling/createMessage') return given?.role ? given : samplingAnswer(text);
  if (['accept', 'decline', 'cancel'].includes(text))
    return {
      action: text,
      content:
        text === 'accept' && params.mode !== 'url' ? withDefaults(params.requestedSchema, {}) : undefined,
    };
  if (!given)
    throw new LoupeError(
      'invalid-input',
      `--answer ${text} does not answer a form.`,
      'Give its fields as a JSON object, or accept, decline or cancel.',
    );
  return typeof given.action === 'string' &&
    valueAt(params, 'requestedSchema', 'properties', 'action') === undefined
    ? given
    : { action: 'accept', content: withDefaults(params.requestedSchema, given) };
}

function choicesOf(field: JsonValue | undefined): JsonValue[] {
  const titled = asArray(valueAt(field, 'oneOf') ?? valueAt(field, 'anyOf'))?.map(
    (choice) => valueAt(choice, 'const') ?? null,
  );
  return asArray(valueAt(field, 'enum')) ?? titled ?? [];
}

function typedValue(type: JsonValue | undefined, text: string): JsonValue {
  if (type === 'array') return text.split(',').map((item) => item.trim());
  if (type === 'boolean' && /^(y|yes|n|no)$/i.test(text)) return /^y/i.test(text);
  return type === 'string' || type === undefined ? text : (tryParseJson(text) ?? text);
}

async function askForm(schema: JsonValue | undefined, signal: AbortSignal): Promise<JsonObject> {
  const { checkArguments } = await import('@/lib/forms/check');
  for (;;) {
    const content: JsonObject = {};
    for (const [name, field] of Object.entries(asObject(valueAt(schema, 'properties')) ?? {})) {
      const type = valueAt(field, 'type');
      const choices =
        choicesOf(valueAt(field, 'items') ?? field).join(', ') || (type === 'boolean' ? 'y/n' : type);
      const fallback = valueAt(field, 'default');
      const text = await ask(
        `  ${asString(valueAt(field, 'title')) ?? name} (${choices})${fallback === undefined ? '' : ` [${fallback}]`}:`,
        signal,
      );
      if (text !== '') content[name] = typedValue(type, text);
    }
    const filled = withDefaults(schema, content);
    const { issues } = await checkArguments(schema ?? {}, filled);
    if (issues.length === 0) return filled;
    for (const { pointer, message } of issues) remark(`  ${pointer}: ${message}`, 'red');
  }
}

async function fromTerminal({ method, params }: InputRequest, signal: AbortSignal): Promise<JsonValue> {
  if (method === 'sampling/createMessage') {
    for (const message of asArray(params.messages) ?? [])
      remark(`  ${valueAt(message, 'role')}: ${valueAt(message, 'content', 'text') ?? '(not text)'}`);
    return samplingAnswer(await ask('Reply as the model:', signal));
  }
  if (params.mode === 'url')
    return {
      action: (await confirm(`Will you open ${params.url} yourself?`, signal)) ? 'accept' : 'decline',
    };
  if (!(await confirm('Answer it?', signal))) return { action: 'decline' };
  return { action: 'accept', content: await askForm(params.requestedSchema, signal) };
}

/** Answers from the options in order, then asks on the terminal. With neither, `onUnanswerable` hears of it. */
export function terminalAnswers(
  serverName: string,
  answers: string[],
  onUnanswerable: (error: LoupeError) => void,
): AnswerInput {
  const queue = [...answers];
  return async (request, signal) => {
    const question = `${serverName} asks: ${asString(request.params.message) ?? 'for a model to reply'}`;
    const given = queue.shift();
    if (given !== undefined) return fromOption(request, given);
    if (canAsk())
      return inTurn(() => {
        remark(question, 'bold');
        return fromTerminal(request, signal);
      });
    const fields = Object.keys(asObject(valueAt(request.params, 'requestedSchema', 'properties')) ?? {});
    const error = new LoupeError(
      'usage',
      question,
      `There is no terminal to ask on. Pass --answer${fields.length > 0 ? ` with a JSON object of: ${fields.join(', ')}` : ''}.`,
    );
    onUnanswerable(error);
    throw error;
  };
}
