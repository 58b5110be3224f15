import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Shell } from '@/components/shell/shell';
import './globals.css';

export const metadata: Metadata = { title: { default: 'Loupe', template: '%s · Loupe' } };

// Runs before the first paint and before the router reads the address: sets the theme, and puts the token away.
const FIRST_SCRIPT = `{
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const setTheme = () => {
    document.documentElement.dataset.theme = localStorage.getItem('theme') ?? (dark.matches ? 'dark' : 'light');
  };
  const keepToken = () => {
    const token = new URLSearchParams(location.hash.slice(1)).get('token');
    if (!token) return;
    localStorage.setItem('token', token);
    history.replaceState(history.state, '', location.pathname + location.search);
  };
  setTheme();
  keepToken();
  dark.addEventListener('change', setTheme);
  addEventListener('hashchange', keepToken);
}`;

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{FIRST_SCRIPT}</script>
      </head>
      <body>
        <Shell>{children}</Shell>
      </body>
    </html>
  );
}
