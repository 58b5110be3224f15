import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useState,
} from 'react';
import type { Suggest } from './field-props';

const TYPING_PAUSE_MS = 120;
const MAX_SUGGESTIONS = 100;

interface Suggestions {
  attributes: ComponentProps<'textarea'>;
  list: ReactNode;
  open: () => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** A server's completions for a text box, asked for while it has the focus. */
export function useSuggestions(
  suggest: Suggest | undefined,
  pointer: string,
  text: string,
  onPick: (text: string) => void,
): Suggestions {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const [found, setFound] = useState<string[]>([]);
  const [active, setActive] = useState(-1);
  const isAsking = isOpen && suggest !== undefined;

  // Completion is a convenience: when it fails, the box is an ordinary one, and the trace shows why.
  const ask = useEffectEvent(async () => (await suggest?.(pointer, text).catch(() => [])) ?? []);
  useEffect(() => {
    if (!isAsking) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const values = await ask();
      if (!isCurrent) return;
      setFound([...new Set(values)].slice(0, MAX_SUGGESTIONS));
      setActive(-1);
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [isAsking, text]);

  const shown = isAsking ? found.filter((value) => value !== text) : [];
  const pick = (value: string): void => {
    setOpen(false);
    onPick(value);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (shown.length === 0) return;
    if (event.key === 'ArrowDown') setActive((active + 1) % shown.length);
    else if (event.key === 'ArrowUp') setActive(active <= 0 ? shown.length - 1 : active - 1);
    else if (event.key === 'Escape') setOpen(false);
    else if (event.key === 'Enter' && shown[active] !== undefined) pick(shown[active]);
    else return;
    event.preventDefault();
  };

  const list = shown.length > 0 && (
    <div
      id={id}
      role="listbox"
      aria-label="Suggestions"
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
      className="absolute inset-x-0 top-full z-20 mt-1 max-h-56 overflow-auto rounded-lg border bg-surface p-1 shadow-lg"
    >
      {shown.map((value, index) => (
        <div
          key={value}
          id={`${id}-${index}`}
          ref={index === active ? (row) => row?.scrollIntoView({ block: 'nearest' }) : undefined}
          role="option"
          aria-selected={index === active}
          onClick={() => pick(value)}
          className="cursor-pointer truncate rounded-md px-2 py-1 text-sm hover:bg-hover aria-selected:bg-accent-soft"
        >
          {value}
        </div>
      ))}
    </div>
  );
  const attributes: ComponentProps<'textarea'> = {
    'aria-autocomplete': 'list',
    'aria-controls': list ? id : undefined,
    'aria-activedescendant': shown[active] === undefined ? undefined : `${id}-${active}`,
    onFocus: () => setOpen(true),
    onBlur: () => setOpen(false),
  };
  return { attributes: suggest ? attributes : {}, list, open: () => setOpen(true), onKeyDown };
}
