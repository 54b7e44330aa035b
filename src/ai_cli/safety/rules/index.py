"""Which module has the rule for each program. Written by script/index-rules."""

MODULES = {
    "archives": (
        " 7z 7za 7zr 7zz ar brotli bsdtar bunzip2 bzip2 cabextract compress cpio ditto gtar"
        " gunzip gzip jar lsar lz4 lzip lzma pax pbzip2 pigz rar rsync tar unar uncompress"
        " unlzma unpigz unrar unxz unzip unzstd xz zip zipinfo zstd "
    ),
    "awk": (" awk gawk mawk nawk "),
    "builtins": (
        " . : [ alias autoload bg bind bindkey break builtin caller cd chdir command compgen"
        " complete continue deactivate declare dirs disown echo enable eval exec exit export"
        " false fc fg getopts hash help history jobs kill let local logout mapfile nocorrect"
        " noglob not popd printenv printf pushd pwd read readarray readonly rehash return set"
        " setopt shift shopt sleep source suspend test times trap true type typeset ulimit umask"
        " unalias unset unsetopt usleep wait whence where "
    ),
    "files": (
        " chattr chcon chflags chgrp chmod chown cp csplit dcfldd dd dos2unix fallocate fromdos"
        " gcp gdd gmv grm gshred install link ln mac2unix mkdir mkfifo mknod mktemp mmv mv patch"
        " perl-rename prename rename restorecon rimraf rm rmdir setcap setfacl setfattr shred"
        " split sponge srm tee todos touch trash trash-put truncate unix2dos unlink wipe xattr "
    ),
    "find": (" bfs fd fdfind find gfind locate mdfind mlocate plocate whereis which "),
    "listing": (
        " addr2line apropos c++filt cloc df dir du duf dust exa eza fdupes file filefrag fzf gdu"
        " getcap getfacl getfattr gls gstat info jdupes ldd lf ls lsattr lsd man manpath mc mdls"
        " mountpoint namei ncdu nm nnn objdump otool ranger readelf scc size stat tokei tree"
        " vdir whatis yazi "
    ),
    "sed": (" gsed sed "),
    "text": (
        " ack ag agrep b2sum b3sum banner base32 base64 basename basenc bat batcat bc bzcat"
        " bzdiff bzgrep bzless cal cat cksum cmp col colordiff colrm column comm cowsay crc32"
        " csvcut csvgrep csvjson csvlook csvsort csvstat cut datamash dc diff diff3 diffstat"
        " dirname egrep envsubst expand expr factor fgrep figlet fmt fold fortune gcat gdiff"
        " ggrep ghead gojq greadlink grep gshuf gsort gtail gzcat hd head hexdump hexyl iconv"
        " jaq join jot jq json_pp json_xs less lolcat look lz4cat lzcat mcookie md5 md5sum more"
        " most ncal nl nproc numfmt od paste pathchk pcre2grep pcregrep pdfgrep pr ptx pv"
        " readlink realpath rev rg rgrep sd sdiff seq sha1sum sha224sum sha256sum sha384sum"
        " sha512sum shasum shuf sort strings sum tac tail tomlq tr ts tsort ul unexpand uniq"
        " units uuidgen vis wc xmllint xq xxd xxhsum xzcat xzgrep xzless yes yq zcat zcmp zdiff"
        " zegrep zfgrep zgrep zipgrep zless zmore zstdcat zstdgrep "
    ),
    "wrappers": (
        " ash bash busybox caffeinate chronic chroot chrt csh dash doas entr env fakeroot"
        " faketime fish flock gtime gtimeout gxargs ionice ksh ltrace mksh newgrp nice nohup"
        " nsenter parallel pkexec proxychains run0 runuser screen script setsid sg sh stdbuf"
        " strace su sudo sudoedit systemd-inhibit systemd-run taskset tcsh time timeout torsocks"
        " toybox unbuffer unshare valgrind watch xargs xvfb-run zellij zsh "
    ),
}
