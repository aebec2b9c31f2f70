"""System calls by what becomes of them, each as `name:number on x86-64:number on ARM64`."""

# Files (under Landlock), memory, time, waiting, and the process's own state.
ALLOWED = """
read:0:63 write:1:64 open:2: openat:257:56 creat:85: close:3:57 close_range:436:436 stat:4:
fstat:5:80 lstat:6: newfstatat:262:79 statx:332:291 statfs:137:43 fstatfs:138:44 lseek:8:62
pread64:17:67 pwrite64:18:68 readv:19:65 writev:20:66 preadv:295:69 pwritev:296:70 access:21:
faccessat:269:48 faccessat2:439:439 pipe:22: pipe2:293:59 dup:32:23 dup2:33: dup3:292:24
sendfile:40:71 copy_file_range:326:285 flock:73:32 fsync:74:82 fdatasync:75:83 truncate:76:45
ftruncate:77:46 fadvise64:221:223 getdents:78: getdents64:217:61 getcwd:79:17 chdir:80:49
fchdir:81:50 rename:82: renameat:264:38 renameat2:316:276 mkdir:83: mkdirat:258:34 rmdir:84:
link:86: linkat:265:37 unlink:87: unlinkat:263:35 symlink:88: symlinkat:266:36 readlink:89:
readlinkat:267:78 umask:95:166 mmap:9:222 mprotect:10:226 munmap:11:215 mremap:25:216 brk:12:214
msync:26:227 mincore:27:232 madvise:28:233 mbind:237:235 get_mempolicy:239:236 membarrier:324:283
poll:7: ppoll:271:73 select:23: pselect6:270:72 epoll_create:213: epoll_create1:291:20
epoll_ctl:233:21 epoll_wait:232: epoll_pwait:281:22 eventfd:284: eventfd2:290:19 futex:202:98
set_robust_list:273:99 rseq:334:293 set_tid_address:218:96 arch_prctl:158: restart_syscall:219:128
sendto:44:206 recvfrom:45:207 recvmsg:47:212 shutdown:48:210 getsockname:51:204 getpeername:52:205
getsockopt:55:209 rt_sigaction:13:134 rt_sigprocmask:14:135 rt_sigreturn:15:139
rt_sigpending:127:136 rt_sigsuspend:130:133 rt_sigtimedwait:128:137 sigaltstack:131:132 pause:34:
alarm:37: getitimer:36:102 setitimer:38:103 timer_create:222:107 timer_settime:223:110
timer_gettime:224:108 timer_delete:226:111 nanosleep:35:101 clock_nanosleep:230:115
clock_gettime:228:113 clock_getres:229:114 gettimeofday:96:169 time:201: times:100:153 fork:57:
vfork:58: execve:59:221 exit:60:93 exit_group:231:94 wait4:61:260 waitid:247:95 getpid:39:172
getppid:110:173 gettid:186:178 getpgrp:111: getpgid:121:155 getsid:124:156 getuid:102:174
geteuid:107:175 getgid:104:176 getegid:108:177 getgroups:115:158 getresuid:118:148
getresgid:120:150 getrlimit:97:163 setrlimit:160:164 getrusage:98:165 getpriority:140:141
getcpu:309:168 getrandom:318:278 uname:63:160 sysinfo:99:179 sched_yield:24:124
sched_getaffinity:204:123 sched_getparam:143:121 sched_getscheduler:145:120
sched_get_priority_max:146:125 sched_get_priority_min:147:126
"""

# Safe only where Landlock keeps them inside the submission.
SIGNALS = """
kill:62:129 tkill:200:130 tgkill:234:131
"""

# These succeed and do nothing. Landlock does not govern a file's mode, owner or dates, yet
# copying a file sets them. And a process that cannot leave its group cannot outlive the run.
IGNORED = """
chmod:90: fchmod:91:52 fchmodat:268:53 chown:92: fchown:93:55 lchown:94: fchownat:260:54 utime:132:
utimes:235: futimesat:261: utimensat:280:88 setsid:112:157 setpgid:109:154
"""

# Programs expect some disks to lack these.
UNSUPPORTED = """
getxattr:191:8 lgetxattr:192:9 fgetxattr:193:10 listxattr:194:11 llistxattr:195:12
flistxattr:196:13 setxattr:188:5 lsetxattr:189:6 fsetxattr:190:7 fallocate:285:47
"""

# Refused like any call not listed, but with an error that says so.
FORBIDDEN = """
socket:41:198 connect:42:203 bind:49:200
"""

# Allowed with some arguments.
CONDITIONAL = """
clone:56:220 fcntl:72:25 ioctl:16:29 prctl:157:167 prlimit64:302:261 socketpair:53:199
"""
