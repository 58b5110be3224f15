import type { ApiInput, ApiName, ApiOutput } from '@/lib/api';
import { LoupeError } from '@/lib/errors';
import { parseJson, stringifyJson } from '@/lib/json/exact';

/** The page's first script moves it here from the address bar. */
export function launchToken(): string {
  return localStorage.getItem('token') ?? '';
}

async function post(path: string, body: BodyInit, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(`/api/${path}`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${launchToken()}` },
    body,
    signal,
  }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new LoupeError(
      'connection',
      'Loupe is not running.',
      'Start it again, and open the address that it prints.',
    );
  });
  if (!response.ok) throw LoupeError.from(await response.json());
  return response;
}

/** Numbers keep their digits both ways. Throws a `LoupeError`. */
export async function callApi<Name extends ApiName>(
  name: Name,
  input: ApiInput<Name>,
  signal?: AbortSignal,
): Promise<ApiOutput<Name>> {
  return parseJson(await (await post(name, stringifyJson(input), signal)).text()) as ApiOutput<Name>;
}

/** For a procedure that returns a `ByteStream`. */
export function fetchBytes<Name extends ApiName>(
  name: Name,
  input: ApiInput<Name>,
  signal?: AbortSignal,
): Promise<Response> {
  return post(name, stringifyJson(input), signal);
}

/** For a procedure that reads `context.upload`. */
export async function upload<Name extends ApiName>(
  name: Name,
  input: ApiInput<Name>,
  file: Blob,
  signal?: AbortSignal,
): Promise<ApiOutput<Name>> {
  return parseJson(
    await (await post(`${name}?input=${encodeURIComponent(stringifyJson(input))}`, file, signal)).text(),
  ) as ApiOutput<Name>;
}

export function saveFile(content: Blob | string, filename: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download<Name extends ApiName>(
  name: Name,
  input: ApiInput<Name>,
  filename: string,
): Promise<void> {
  saveFile(await (await fetchBytes(name, input)).blob(), filename);
}
