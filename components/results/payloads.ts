import type { BinaryBlock, TextBlock } from '@/lib/results/blocks';
import type { CallRef } from '@/lib/results/stored-answers';
import { fetchBytes } from '../api/client';

/** A block's payload as a file: text as it is, binary data decoded. One that the page lacks is fetched from `call`. */
export async function fileOf(block: TextBlock | BinaryBlock, call: CallRef | undefined): Promise<Blob> {
  const isText = block.kind === 'text';
  const held = isText ? block.text : block.data;
  if (held === undefined && call)
    return (await fetchBytes('results.file', { ...call, pointer: block.pointer, isBase64: !isText })).blob();
  return new Blob([
    isText ? (held ?? '') : Uint8Array.from(atob(held ?? ''), (character) => character.charCodeAt(0)),
  ]);
}

/** The resource's own name where it has one, and otherwise one that suits its type. */
export function fileNameOf(block: TextBlock | BinaryBlock): string {
  const named = /([\w.-]+\.\w{1,5})$/.exec(block.uri?.slice(-100) ?? '')?.[1];
  if (named) return named;
  if (block.kind === 'text') return `result.${{ plain: 'txt', json: 'json', markdown: 'md' }[block.form]}`;
  const subtype = block.kind === 'binary' ? undefined : /\/(\w+)/.exec(block.mimeType ?? '')?.[1];
  return `${block.kind}.${subtype ?? 'bin'}`;
}
