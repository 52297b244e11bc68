# Tag a commit, then run `goreleaser release --clean`. Go stamps the version from the tag.
version: 2
project_name: galley

builds:
  - &build
    id: galley
    main: ./cmd/galley
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64]
  # Each target takes minutes to compile, so CI's snapshot leaves these out.
  - <<: *build
    id: galley-others
    skip: "{{ .IsSnapshot }}"
    targets: [linux_arm64, darwin_arm64, darwin_amd64, windows_amd64]

archives:
  - name_template: "galley_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, docs/*]

checksum:
  name_template: checksums.txt

# docs/CHANGELOG.md is written for users; commit subjects are not.
changelog:
  disable: true

release:
  draft: true
