import { Search, SunMoon } from 'lucide-react';
import Link from 'next/link';
import { usePathname, useRouter } from 'next/navigation';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { ActivityButton } from '../activity/activity-button';
import { Button, IconButton } from '../ui/button';
import { Kbd } from '../ui/layout';
import { useShortcut } from '../ui/use-shortcut';
import { toggleTheme } from '../ui/use-theme';
import { SCREENS, type Screen } from './screens';

const Palette = lazy(() => import('./palette'));

function ScreenLink({
  screen: { path, label, icon: Icon, includes },
  shortcut,
}: {
  screen: Screen;
  shortcut: string;
}): ReactNode {
  const router = useRouter();
  const current = usePathname();
  useShortcut(shortcut, () => router.push(path));
  return (
    <Link
      href={path}
      prefetch={false}
      onPointerEnter={() => router.prefetch(path)}
      title={`${label} (${shortcut})`}
      aria-current={current === path || includes?.includes(current) ? 'page' : undefined}
      className="flex h-7 items-center gap-1.5 rounded-md px-2.5 text-sm font-medium text-muted hover:bg-hover hover:text-ink aria-[current]:bg-accent-soft aria-[current]:text-accent"
    >
      <Icon size={14} aria-hidden />
      {label}
    </Link>
  );
}

export function TopBar(): ReactNode {
  const [isPaletteOpen, setPaletteOpen] = useState(false);
  useShortcut('mod+k', () => setPaletteOpen(!isPaletteOpen));
  useShortcut('/', () => document.querySelector<HTMLElement>('main input[type="search"]')?.focus());
  return (
    <header className="flex h-11 shrink-0 items-center gap-1 border-b bg-surface px-3">
      <span className="mr-3 flex items-center gap-2 font-semibold tracking-tight">
        <img src="/icon.svg" alt="" width={18} height={18} />
        Loupe
      </span>
      <nav aria-label="Screens" className="mr-auto flex gap-0.5">
        {SCREENS.map((screen, index) => (
          <ScreenLink key={screen.path} screen={screen} shortcut={String(index + 1)} />
        ))}
      </nav>
      <ActivityButton />
      <Button variant="ghost" icon={Search} onClick={() => setPaletteOpen(true)}>
        Go to <Kbd>Ctrl K</Kbd>
      </Button>
      <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
      <Suspense>{isPaletteOpen && <Palette onClose={() => setPaletteOpen(false)} />}</Suspense>
    </header>
  );
}
