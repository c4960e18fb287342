from recon_tasks.dodo import *
