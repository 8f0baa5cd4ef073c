#!/bin/sh
# Rebuilds three.min.js and three-LICENSE. It needs npm; building mbs does not.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --no-save --ignore-scripts --prefix . three@0.188.0 esbuild@0.28.2
cp "$here/three-entry.js" .
npx esbuild three-entry.js --bundle --minify --global-name=THREE --legal-comments=none --outfile="$here/three.min.js"
cp node_modules/three/LICENSE "$here/three-LICENSE"
