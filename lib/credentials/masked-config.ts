import { LoupeError } from '../errors';
import { mapConfigText, type ServerConfig } from '../servers/config';
import {
  type Credential,
  fillPlaceholders,
  MIN_MASKED_LENGTH,
  placeholderFor,
  placeholderName,
  placeholdersIn,
} from './placeholders';
import { type Conceal, concealInArguments, concealValue } from './recognise';

/** Collects secrets, and gives each a placeholder of its own. */
function collectInto(credentials: Credential[]): Conceal {
  return (foundAs, value) => {
    const base = placeholderName(foundAs);
    let name = base;
    for (let count = 2; credentials.some((known) => known.name === name && known.value !== value); count++)
      name = `${base}-${count}`;
    if (!credentials.some((known) => known.name === name)) credentials.push({ name, value });
    return placeholderFor(name);
  };
}

/** The config with placeholders where its credentials were, and those credentials. */
export function maskConfig(
  original: ServerConfig,
  known: Credential[] = [],
): { config: ServerConfig; credentials: Credential[] } {
  const credentials = [...known];
  const conceal = collectInto(credentials);
  const config =
    original.transport === 'stdio'
      ? { ...original, args: concealInArguments(original.args, conceal) }
      : original;
  const named = mapConfigText(config, (text, name = '') => concealValue(name, text, conceal));
  const repeatable = credentials.filter(({ value }) => value.length >= MIN_MASKED_LENGTH);
  const maskRepeats = (text: string): string =>
    repeatable.reduce((masked, { name, value }) => masked.replaceAll(value, placeholderFor(name)), text);
  return { config: mapConfigText(named, maskRepeats), credentials };
}

/** The secrets among the variables that a server inherits. */
export function credentialsInEnvironment(env: Record<string, string | undefined>): Credential[] {
  const credentials: Credential[] = [];
  for (const [name, value = ''] of Object.entries(env)) concealValue(name, value, collectInto(credentials));
  return credentials;
}

export function unmaskConfig(config: ServerConfig, credentials: Credential[]): ServerConfig {
  return mapConfigText(config, (text) =>
    fillPlaceholders(text, (name) => credentials.find((known) => known.name === name)?.value),
  );
}

export function refusePlaceholders(text: string, place: string, hint: string): void {
  const [name] = placeholdersIn(text);
  if (name !== undefined)
    throw new LoupeError(
      'invalid-input',
      `${place} holds the placeholder of a masked credential, ${name}, and not its value.`,
      hint,
    );
}
