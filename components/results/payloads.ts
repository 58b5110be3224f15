import type { BinaryBlock, TextBlock } from '@/lib/results/blocks';
import type { RowWindow, WindowRequest } from '@/lib/results/windows';

/** The payloads of a stored answer that were too long to travel with its outline. */
export interface Payloads {
  /** Names the answer, for caching. */
  key: string;
  window(request: WindowRequest): Promise<RowWindow>;
  /** A text as it is, JSON indented, or binary data decoded. */
  file(block: TextBlock | BinaryBlock): Promise<Blob>;
}

function decodeBase64(data: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
}

export async function fileOf(block: TextBlock | BinaryBlock, payloads: Payloads | undefined): Promise<Blob> {
  if (block.kind === 'text' && block.text !== undefined) return new Blob([block.text]);
  if (block.kind !== 'text' && block.data !== undefined) return new Blob([decodeBase64(block.data)]);
  return (await payloads?.file(block)) ?? new Blob([]);
}

/** The resource's own name where it has one, and otherwise one that suits its type. */
export function fileNameOf(block: TextBlock | BinaryBlock): string {
  const named = /([\w.-]+\.\w{1,5})$/.exec(block.uri?.slice(-100) ?? '')?.[1];
  if (named) return named;
  if (block.kind === 'text') return `result.${{ plain: 'txt', json: 'json', markdown: 'md' }[block.form]}`;
  const subtype = block.kind === 'binary' ? undefined : /\/(\w+)/.exec(block.mimeType ?? '')?.[1];
  return `${block.kind}.${subtype ?? 'bin'}`;
}

export function saveFile(name: string, file: Blob): void {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(file),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
