import type { NextConfig } from 'next';

const config: NextConfig = {
  // The pages hold no data, so they are built once and the CLI serves them as files.
  output: 'export',
  reactStrictMode: true,
  devIndicators: false,
  allowedDevOrigins: ['127.0.0.1'],
  // `npm run typecheck` does this.
  typescript: { ignoreBuildErrors: true },
};

export default config;
