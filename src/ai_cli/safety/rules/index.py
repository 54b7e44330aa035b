"""Which module has the rule for each program. Written by script/index-rules."""

MODULES = {
    "files": (
        " chattr chcon chflags chgrp chmod chown cp csplit dcfldd dd dos2unix fallocate fromdos"
        " gcp gdd gmv grm gshred install link ln mac2unix mkdir mkfifo mknod mktemp mmv mv patch"
        " perl-rename prename rename restorecon rimraf rm rmdir setcap setfacl setfattr shred"
        " split sponge srm tee todos touch trash trash-put truncate unix2dos unlink wipe xattr "
    ),
}
