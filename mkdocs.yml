# The manual's site; see ci/manual. Paths in nav are from the repository's root.
site_name: perfgate
site_description: A GPU performance-regression gate for CI
site_dir: build/site
hooks: [ci/docs/site_files.py]
watch: [README.md, CONTRIBUTING.md, CHANGELOG.md]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal }
extra_css: [docs/site.css]

plugins:
  # Keeps kernel_time one word, and finds --accept-changes by either of its own.
  - search: { separator: '[\s\-,:()`=\[\]"]+|\.(?!\d)' }

markdown_extensions:
  # Anchors as on a forge.
  - toc: { permalink: true, slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } }
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format

validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
not_in_nav: |
  /baselines/
  /examples/
  /tests/

nav:
  - Introduction: README.md
  - docs/install.md
  - docs/tutorial.md
  - Guides:
      - docs/pytorch.md
      - docs/jax.md
      - docs/serving.md
      - docs/kernels.md
      - docs/ci.md
      - docs/clusters.md
      - docs/failed.md
      - docs/flaky.md
      - docs/accepting.md
      - docs/history.md
      - docs/profiling.md
      - docs/importers.md
  - Understanding:
      - docs/how-it-works.md
      - docs/glossary.md
      - docs/measurements.md
  - Reference:
      - docs/reference/commands.md
      - docs/reference/suites.md
      - docs/reference/keys.md
      - docs/reference/metrics.md
      - docs/reference/rules.md
      - docs/reference/action.md
      - docs/reference/reports.md
      - docs/reference/limits.md
      - CHANGELOG.md
  - Development:
      - CONTRIBUTING.md
      - docs/architecture.md
