"""System call numbers, as (x86-64, aarch64). None where the architecture has no such call."""

Numbers = tuple[int, int | None]

# By `os.uname().machine`: the position in `Numbers`, and how seccomp names the architecture.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

OPEN: Numbers = (2, None)
OPENAT: Numbers = (257, 56)
KILL: Numbers = (62, 129)
SOCKET: Numbers = (41, 198)
IOCTL: Numbers = (16, 29)

# Landlock leaves these open; `truncate` until its third version.
ATTRIBUTES: dict[str, Numbers] = {
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
    "file_setattr": (469, 469),
    "truncate": (76, 45),
}

# What root could do to the machine without writing a file.
MACHINE: dict[str, Numbers] = {
    "mount": (165, 40),
    "umount2": (166, 39),
    "pivot_root": (155, 41),
    "move_mount": (429, 429),
    "mount_setattr": (442, 442),
    "fsopen": (430, 430),
    "fspick": (433, 433),
    "swapon": (167, 224),
    "swapoff": (168, 225),
    "reboot": (169, 142),
    "kexec_load": (246, 104),
    "kexec_file_load": (320, 294),
    "init_module": (175, 105),
    "finit_module": (313, 273),
    "delete_module": (176, 106),
    "sethostname": (170, 161),
    "setdomainname": (171, 162),
    "settimeofday": (164, 170),
    "clock_settime": (227, 112),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
}

# Landlock refuses these and the next group; they matter only where it is not used.
NAMES: dict[str, Numbers] = {
    "rename": (82, None),
    "renameat": (264, 38),
    "renameat2": (316, 276),
    "link": (86, None),
    "linkat": (265, 37),
    "symlink": (88, None),
    "symlinkat": (266, 36),
    "mknod": (133, None),
    "mknodat": (259, 33),
}

# Also what temporary files need.
TEMPORARY: dict[str, Numbers] = {
    "unlink": (87, None),
    "unlinkat": (263, 35),
    "mkdir": (83, None),
    "mkdirat": (258, 34),
    "rmdir": (84, None),
    "creat": (85, None),
}

# `tgkill` is left out: it is how a program raises a signal in itself.
OTHER_SIGNALS: dict[str, Numbers] = {
    "tkill": (200, 130),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_send_signal": (424, 424),
}

# A filter can't see what these are asked to do.
UNFILTERABLE: dict[str, Numbers] = {
    "io_uring_setup": (425, 425),
    "openat2": (437, 437),
}

SOCKETPAIR: Numbers = (53, 199)
KEYRING: dict[str, Numbers] = {
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
