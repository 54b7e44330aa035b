"""Which module has the rule for each program. Written by script/index-rules."""

MODULES = {
    "archives": (
        " 7z 7za 7zr 7zz ar brotli bsdtar bunzip2 bzip2 cabextract compress cpio ditto gtar"
        " gunzip gzip jar lsar lz4 lzip lzma pax pbzip2 pigz rar rsync tar unar uncompress"
        " unlzma unpigz unrar unxz unzip unzstd xz zip zipinfo zstd "
    ),
    "attributes": (
        " chattr chcon chflags chgrp chmod chown restorecon setcap setfacl setfattr xattr "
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
    "cloud": (
        " ansible ansible-playbook aws az clickhouse-client cqlsh createdb createuser doctl"
        " dropdb dropuser duckdb eksctl firebase fly flyctl gcloud gh glab gsutil heroku hg"
        " mariadb mongo mongodump mongoexport mongorestore mongosh mycli mysql mysqladmin"
        " mysqldump netlify pg_dump pg_dumpall pg_restore pgcli psql pulumi rclone redis-cli"
        " reindexdb s3cmd salt sqlite3 svn terraform terragrunt tofu vacuumdb valkey-cli vercel"
        " wrangler "
    ),
    "containers": (
        " colima docker docker-compose gitk helm incus k3d k9s kind kubectl lazydocker lazygit"
        " limactl lxc minikube multipass nerdctl oc podman podman-compose tig vagrant virsh "
    ),
    "development": (
        " ant apache2 autopep8 bazel black cabal caddy clang-format cmake containerd crystal"
        " ctags dart django-admin dockerd erl eslint flake8 flask flutter ghc gmake gofmt"
        " goimports gradle gunicorn hadolint httpd hugo isort jest just kotlin llvm-config make"
        " meson mix mkdocs mocha mongod mvn mypy mysqld nim ninja nox ocaml pg_config"
        " pg_lsclusters phpunit postgres pre-commit prettier protoc pycodestyle pyflakes pylint"
        " pytest python3-config rails rake redis-server rspec rubocop ruff rustfmt sbt"
        " shellcheck shfmt stack strip stylelint task tox uvicorn virtualenv vite vitest webpack"
        " xcodebuild yamllint zig "
    ),
    "disks": (
        " badblocks blkdiscard blkid btrfs cfdisk cryptsetup ddrescue dumpe2fs e2fsck eject"
        " fdisk fsck fsck.# fstrim fusermount gdisk growpart hdparm losetup lvcreate lvdisplay"
        " lvextend lvreduce lvremove lvresize lvs mdadm mkdosfs mke2fs mkfs mkfs.# mkntfs mkswap"
        " mount newfs newfs_apfs newfs_hfs newfs_msdos nvme nwipe parted partprobe pvcreate"
        " pvdisplay pvremove pvs qemu-img resize2fs scrub sfdisk sgdisk smartctl sshfs swapoff"
        " swapon tune2fs udisksctl umount vgcreate vgdisplay vgextend vgremove vgs wipefs"
        " xfs_growfs xfs_repair zfs zpool "
    ),
    "files": (
        " cp csplit dcfldd dd dos2unix fallocate fromdos gcp gdd gmv grm gshred install link ln"
        " mac2unix mkdir mkfifo mknod mktemp mmv mv patch perl-rename prename rename rimraf rm"
        " rmdir shred split sponge srm tee todos touch trash trash-put truncate unix2dos unlink"
        " wipe "
    ),
    "find": (" bfs fd fdfind find gfind locate mdfind mlocate plocate whereis which "),
    "git": (" git "),
    "keys": (
        " age bw certbot gopass gpg gpg-agent gpg2 htpasswd keytool mkcert op openssl pass"
        " secret-tool security sops ssh-add ssh-agent ssh-keygen vault "
    ),
    "languages": (
        " R Rscript asdf bun bundle bunx c++ cargo cc clang clang++ composer conda deno dotnet"
        " elixir expect fnm g++ gcc gem gfortran ghci go groovy ipython irb java javac julia"
        " jupyter kotlinc lua luajit mamba micromamba mise node nodejs npm npx nvcc nvm"
        " osascript pdm perl php pip pip# pipenv pipx pkg-config pnpm pnpx poetry pwsh pyenv"
        " pypy pypy# python python# rbenv ruby rustc rustup scala swift tclsh ts-node tsc tsx uv"
        " uvx volta yarn "
    ),
    "listing": (
        " addr2line apropos c++filt cloc df dir du duf dust exa eza fdupes file filefrag fzf gdu"
        " getcap getfacl getfattr gls gstat info jdupes ldd lf ls lsattr lsd man manpath mc mdls"
        " mountpoint namei ncdu nm nnn objdump otool ranger readelf scc size stat tokei tree"
        " vdir whatis yazi "
    ),
    "macos": (
        " asr codesign csrutil defaults diskutil dot_clean dscacheutil dscl fdesetup hdiutil"
        " hostinfo iconutil installer ioreg ipconfig kextload kextstat kextunload launchctl lipo"
        " log mas mdutil memory_pressure networksetup nvram pbpaste pkgutil plutil pmset purge"
        " qlmanage screencapture scutil shortcuts sips softwareupdate spctl sw_vers sysadminctl"
        " system_profiler systemsetup tccutil textutil tmutil vm_stat xcode-select xcrun "
    ),
    "media": (
        " convert cwebp dot exiftool ffmpeg ffprobe gs identify jpegoptim lame latexmk"
        " libreoffice magick mediainfo mogrify optipng pandoc pdffonts pdfinfo pdflatex pdftk"
        " pdftoppm pdftotext pdfunite pngquant qpdf qrencode soffice sox soxi tesseract xelatex "
    ),
    "network": (
        " ab aria2c arp arping bridge curl dhclient dig drill ethtool firewall-cmd ftp hey host"
        " http https ifconfig ip ip6tables ipcalc iperf3 iptables iw iwconfig iwgetid lftp links"
        " lynx mail mailx mosh mtr mutt nc ncat netcat netplan netstat nft ngrok nmap nmcli"
        " nslookup pfctl ping ping6 route scp sendmail sftp socat speedtest speedtest-cli ss ssh"
        " ssh-copy-id ssh-keyscan tc tcpdump telnet tldr tracepath traceroute tshark ufw w3m wg"
        " wg-quick wget whois wrk xh youtube-dl yt-dlp "
    ),
    "packages": (
        " add-apt-repository apk apt apt-cache apt-file apt-get apt-key apt-mark aptitude brew"
        " dnf dpkg dpkg-deb dpkg-query flatpak microdnf nix-collect-garbage nix-env pacman paru"
        " port rpm snap yay yum zypper "
    ),
    "processes": (
        " apachectl at atop atq atrm batch bootctl bpftrace btop chkconfig coredumpctl cpulimit"
        " crontab dtrace fuser gdb halt hostnamectl htop init journalctl killall killall5 lldb"
        " localectl loginctl lsfd lslocks lsns lsof networkctl nginx perf pgrep pidof pidstat"
        " pkill pm2 pmap poweroff procs prtstat ps pstree pwdx rc-service reboot renice"
        " resolvectl runlevel service shutdown skill smem supervisorctl systemctl"
        " systemd-analyze systemd-cgls systemd-cgtop systemd-detect-virt telinit timedatectl"
        " tmux top update-rc.d w xkill "
    ),
    "sed": (" gsed sed "),
    "system": (
        " acpi addgroup adduser afplay alternatives amixer arch biosdecode bluetoothctl cancel"
        " catman chage chfn chpasswd chronyc chsh clear clip.exe code date deluser dircolors"
        " dmesg dmidecode dnsdomainname domainname dpkg-reconfigure ed efibootmgr emacs espeak"
        " ex fc-cache fc-list fc-match findmnt finger free gdate getconf getenforce getent gio"
        " glxinfo gpasswd groupadd groupdel groupmod groups grub-install gsettings hostid"
        " hostname hwclock hx id idea infocmp insmod iostat ipcrm ipcs last lastb lastlog"
        " ldconfig locale locale-gen logger logname logrotate lp lpq lpr lprm lpstat lsb_release"
        " lsblk lscpu lsdev lshw lsinitramfs lsipc lslogins lsmem lsmod lspci lsscsi lsusb mandb"
        " micro mkinitcpio modinfo modprobe mpstat nano notify-send ntpdate numastat nvidia-smi"
        " nvim open pactl paplay passwd pbcopy pico pinky powerprofilesctl quota repquota rfkill"
        " rmmod sar say sensors sestatus setenforce stty subl sync sysctl tput tty uname"
        " update-alternatives update-ca-certificates update-grub update-initramfs updatedb"
        " upower uptime useradd userdel usermod users vainfo vi view vim vimdiff vipw visudo"
        " vmstat wall who whoami wl-copy write xclip xdg-mime xdg-open xdg-settings xdpyinfo"
        " xrandr xsel zdump "
    ),
    "text": (
        " ack ag agrep aspell b2sum b3sum banner base32 base64 basename basenc bat batcat bc"
        " bzcat bzdiff bzgrep bzless cal cat chardetect cksum cmp col colordiff colrm column"
        " comm cowsay crc32 csvcut csvgrep csvjson csvlook csvsort csvstat csvtk cut datamash dc"
        " diff diff3 diffstat difft dirname egrep envsubst expand expr factor fgrep figlet fmt"
        " fold fortune gcat gdiff getopt ggrep ghead gojq greadlink grep gshuf gsort gtail gzcat"
        " hd head hexdump hexyl htmlq iconv jaq jless jo join jot jq json_pp json_xs less lolcat"
        " look lz4cat lzcat mcookie md5 md5sum mdcat mlr more most ncal nl nproc numfmt od paste"
        " pathchk pcre2grep pcregrep pdfgrep pr ptx pup pv qsv readlink realpath rev rg rgrep sd"
        " sdiff seq sha1sum sha224sum sha256sum sha384sum sha512sum shasum shuf sort strings sum"
        " tac tail tomlq tr ts tsort uchardet ul unexpand uniq units uuidgen vis wc wdiff"
        " xmllint xmlstarlet xq xsv xxd xxhsum xzcat xzgrep xzless yes yq zcat zcmp zdiff zegrep"
        " zfgrep zgrep zipgrep zless zmore zstdcat zstdgrep "
    ),
    "wrappers": (
        " ash bash busybox caffeinate chronic chroot chrt csh dash doas entr env fakeroot"
        " faketime fish flock gtime gtimeout gxargs ionice ksh ltrace mksh newgrp nice nohup"
        " nsenter parallel pkexec proxychains run0 runuser screen script setsid sg sh stdbuf"
        " strace su sudo sudoedit systemd-inhibit systemd-run taskset tcsh time timeout torsocks"
        " toybox unbuffer unshare valgrind watch xargs xvfb-run zellij zsh "
    ),
}
