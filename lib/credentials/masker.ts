import type { EventDetail, TraceEvent } from '../traces/events';
import {
  type Credential,
  MIN_MASKED_LENGTH,
  placeholderFor,
  placeholderName,
  placeholdersIn,
} from './placeholders';
import { concealInUrls, concealValue } from './recognise';

function escapeJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function decoded(text: string): string {
  return (
    new URLSearchParams(`value=${text.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('value') ?? text
  );
}

/** The ways a value is spelt when a server repeats it: in JSON, in JSON within JSON, in a URL, or line by line. */
function spellingsOf(value: string): string[] {
  const lines = value.includes('\n')
    ? value.split(/\r?\n/).filter((line) => line.length >= 2 * MIN_MASKED_LENGTH)
    : [];
  return [value, decoded(value), ...lines].flatMap((text) => {
    const json = escapeJson(text);
    const unicodeEscaped = (pattern: RegExp): string =>
      json.replace(pattern, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const inJson = [
      json,
      json.replaceAll('/', '\\/'),
      unicodeEscaped(/[\u007f-\uffff]/g),
      unicodeEscaped(/[<>&]/g),
    ];
    const inForm = new URLSearchParams({ text }).toString().slice('text='.length);
    return [
      text,
      // As it reads among bytes that are not UTF-8.
      Buffer.from(text).toString('latin1'),
      ...inJson,
      ...inJson.map(escapeJson),
      inForm,
      encodeURIComponent(Buffer.from(text).toString()),
    ];
  });
}

/** Replaces every appearance of known credentials with their placeholders. */
export class Masker {
  readonly #names = new Map<string, string>();
  #pattern: RegExp | undefined;

  add(credentials: Credential[]): void {
    const known = this.#names.size;
    for (const { name, value } of credentials) {
      if (value.length < MIN_MASKED_LENGTH || this.#names.has(value)) continue;
      for (const spelling of spellingsOf(value))
        if (spelling.length >= MIN_MASKED_LENGTH) this.#names.set(spelling, name);
    }
    if (this.#names.size === known) return;
    const longestFirst = [...this.#names.keys()].sort((a, b) => b.length - a.length);
    const literals = longestFirst.map(RegExp.escape);
    // A placeholder is matched too, so that a secret that is also a name cannot be masked twice.
    this.#pattern = new RegExp(['\\{\\{masked:[\\w.-]+\\}\\}', ...literals].join('|'), 'g');
  }

  mask(text: string): string {
    if (!this.#pattern) return text;
    return text.replace(this.#pattern, (found) => {
      const name = this.#names.get(found);
      return name === undefined ? found : placeholderFor(name);
    });
  }

  maskEvent(event: TraceEvent): TraceEvent {
    const detail = event.detail && this.#maskDetail(event.detail, event.kind === 'http-request');
    const raw = event.raw && this.mask(event.raw);
    const bytes = event.rawBase64 && Buffer.from(event.rawBase64, 'base64').toString('latin1');
    const maskedBytes = bytes && this.mask(bytes);
    if (raw === event.raw && maskedBytes === bytes && detail === event.detail) return event;
    const names = placeholdersIn(`${raw} ${maskedBytes} ${JSON.stringify(detail)}`);
    const rawBase64 = maskedBytes && Buffer.from(maskedBytes, 'latin1').toString('base64');
    return { ...event, raw, rawBase64, detail, masked: names.length > 0 ? names : event.masked };
  }

  /** A request's auth headers and URL secrets are credentials whoever set them, so they are learnt here. */
  #maskDetail(detail: EventDetail, isRequest: boolean): EventDetail {
    if (!detail.headers && !detail.url) return detail;
    const learn = (foundAs: string, value: string): string => {
      const name = placeholderName(foundAs);
      this.add([{ name, value }]);
      return placeholderFor(this.#names.get(value) ?? name);
    };
    const maskHeader = ([name, value]: [string, string]): [string, string] => {
      const maySetSecret = isRequest ? !/^mcp-/i.test(name) : /^set-cookie$/i.test(name);
      return [name, this.mask(maySetSecret ? concealValue(name, value, learn) : value)];
    };
    return {
      ...detail,
      url: detail.url && this.mask(concealInUrls(detail.url, learn)),
      headers: detail.headers && Object.fromEntries(Object.entries(detail.headers).map(maskHeader)),
    };
  }
}
