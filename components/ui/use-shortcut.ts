import { useEffectEvent, useLayoutEffect } from 'react';

function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element && target.closest('input, textarea, select, [role="textbox"], dialog') !== null
  );
}

/** A key for the whole screen: `r`, or `mod+k` for Ctrl or ⌘. Plain keys rest while the user types. */
export function useShortcut(keys: string, action: () => void): void {
  const act = useEffectEvent(action);
  // Before the paint, so that a key works as soon as its screen shows.
  useLayoutEffect(() => {
    const needsModifier = keys.startsWith('mod+');
    const key = keys.replace('mod+', '').toLowerCase();
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.isComposing || event.defaultPrevented || event.altKey || event.key?.toLowerCase() !== key)
        return;
      if ((event.ctrlKey || event.metaKey) !== needsModifier || (!needsModifier && isTyping(event.target)))
        return;
      event.preventDefault();
      act();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [keys]);
}
