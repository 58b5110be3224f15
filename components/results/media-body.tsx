import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Loading, Notice } from '@/components/ui/states';
import type { BinaryBlock } from '@/lib/results/blocks';
import type { CallRef } from '@/lib/results/stored-answers';
import { fileOf } from './payloads';

/** An SVG at a `blob:` address could run script as this page if opened in a tab. At a `data:` address it cannot. */
async function addressOf(file: Blob, type = ''): Promise<string> {
  if (/^(image\/(png|jpeg|gif|webp|avif)|audio\/[\w-]+)$/.test(type))
    return URL.createObjectURL(new Blob([file], { type }));
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([file], { type }));
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  return String(reader.result);
}

/** Where the browser can load the block's data from, or null if that could not be fetched. */
function useAddress(block: BinaryBlock, call: CallRef | undefined): string | null | undefined {
  const [fetched, setFetched] = useState<string | null>();
  const isInline = block.data !== undefined;
  const load = useEffectEvent(async () => addressOf(await fileOf(block, call), block.mimeType));
  useEffect(() => {
    if (isInline) return;
    const loading = load();
    loading.then(setFetched, () => setFetched(null));
    return () => void loading.then(URL.revokeObjectURL, () => {});
  }, [isInline, block.pointer, call?.traceId, call?.seq]);
  return isInline ? `data:${block.mimeType ?? ''};base64,${block.data}` : fetched;
}

export function MediaBody({ block, call }: { block: BinaryBlock; call?: CallRef }): ReactNode {
  const address = useAddress(block, call);
  const [brokenAddress, setBroken] = useState<string>();
  const [size, setSize] = useState<string>();
  const isBroken = address === null || (address !== undefined && address === brokenAddress);

  if (isBroken)
    return (
      <Notice tone="warn" className="mx-3 mb-3">
        The browser cannot read this {block.kind} as {block.mimeType ?? 'any known type'}. Check that its data
        is Base64 of that type, with no <code>data:</code> prefix.
      </Notice>
    );
  if (!address) return <Loading />;
  if (block.kind === 'audio')
    return (
      <audio
        controls
        src={address}
        aria-label="Audio from the server"
        onError={() => setBroken(address)}
        className="mx-3 mb-3 h-9"
      />
    );
  return (
    <figure className="flex min-h-0 flex-col items-start gap-1 px-3 pb-3">
      <img
        src={address}
        alt="Sent by the server"
        decoding="async"
        onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
        onError={() => setBroken(address)}
        className="max-h-[70vh] min-h-0 max-w-full rounded-sm border bg-sunken object-contain"
      />
      <figcaption className="text-xs text-faint tabular-nums">{size}</figcaption>
    </figure>
  );
}
